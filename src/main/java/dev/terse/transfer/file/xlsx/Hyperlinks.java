package dev.terse.transfer.file.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.terse.transfer.file.columns.HeaderRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * The addresses behind the cells of one column of a sheet. A workbook keeps them apart from the
 * cells, in two parts.
 */
final class Hyperlinks {
  /** Room for the 65,530 hyperlinks that Excel allows in a sheet, at 60 characters each. */
  private static final int MAX_BYTES = 24 << 20;

  private static final int BYTES_AN_ENTRY = 120;
  private static final Pattern RANGE =
      Pattern.compile("([A-Z]{1,3})(\\d{1,7})(?::([A-Z]{1,3})(\\d{1,7}))?");

  private final Map<String, String> targets = new HashMap<>();
  private final NavigableMap<Long, Span> byFirstRow = new TreeMap<>();
  private long bytes;

  private record Span(long lastRow, String target) {}

  /** The cells that one hyperlink covers. */
  private record Range(int firstColumn, int lastColumn, long firstRow, long lastRow) {
    /** Returns null unless the current element is a hyperlink that leads out of the workbook. */
    static @Nullable Range of(XmlPart sheet) {
      boolean outside = sheet.is("hyperlink") && !sheet.attribute("id").isEmpty();
      Matcher range = RANGE.matcher(outside ? sheet.attribute("ref") : "");
      return range.matches()
          ? new Range(
              Sheet.columnOf(range.group(1)),
              Sheet.columnOf(requireNonNullElse(range.group(3), range.group(1))),
              Long.parseLong(range.group(2)),
              Long.parseLong(requireNonNullElse(range.group(4), range.group(2))))
          : null;
    }
  }

  static boolean anyIn(XmlPart relationships) throws XMLStreamException {
    while (relationships.nextWithin(0)) {
      if (relationships.attribute("Type").endsWith("/hyperlink")) {
        return true;
      }
    }
    return false;
  }

  /** Reads the rest of a sheet, and marks the cells of these rows that have a hyperlink. */
  static void mark(XmlPart sheet, List<HeaderRow.Candidate> rows) throws XMLStreamException {
    while (sheet.nextWithin(0)) {
      Range range = Range.of(sheet);
      if (range != null && range.firstColumn <= range.lastColumn) {
        rows.stream()
            .filter(row -> range.firstRow <= row.line() && row.line() <= range.lastRow)
            .forEach(row -> row.hyperlinks().set(range.firstColumn, range.lastColumn + 1));
      }
    }
  }

  void readTargets(XmlPart relationships) throws XMLStreamException {
    while (relationships.nextWithin(0)) {
      if (relationships.attribute("Type").endsWith("/hyperlink")
          && fits(relationships.attribute("Id") + relationships.attribute("Target"))) {
        targets.put(relationships.attribute("Id"), relationships.attribute("Target"));
      }
    }
  }

  void readCells(XmlPart sheet, int column) throws XMLStreamException {
    while (sheet.nextWithin(0)) {
      Range range = Range.of(sheet);
      String target = targets.get(sheet.attribute("id"));
      if (range != null
          && target != null
          && range.firstColumn <= column
          && column <= range.lastColumn) {
        // Excel stores a URL's fragment apart.
        String fragment = sheet.attribute("location");
        if (fits(fragment.isEmpty() ? "" : target + fragment)) {
          byFirstRow.put(
              range.firstRow,
              new Span(range.lastRow, fragment.isEmpty() ? target : target + "#" + fragment));
        }
      }
    }
  }

  boolean isIncomplete() {
    return bytes > MAX_BYTES;
  }

  @Nullable String inRow(long row) {
    Map.Entry<Long, Span> span = byFirstRow.floorEntry(row);
    return span == null || span.getValue().lastRow() < row ? null : span.getValue().target();
  }

  private boolean fits(String text) {
    bytes += BYTES_AN_ENTRY + 2L * text.length();
    return !isIncomplete();
  }
}
