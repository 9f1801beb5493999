package dev.terse.transfer.file.xlsx;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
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
      String target = sheet.is("hyperlink") ? targets.get(sheet.attribute("id")) : null;
      Matcher range = RANGE.matcher(target == null ? "" : sheet.attribute("ref"));
      if (range.matches()
          && Sheet.columnOf(range.group(1)) <= column
          && column <= Sheet.columnOf(requireNonNullElse(range.group(3), range.group(1)))) {
        // Excel stores a URL's fragment apart.
        String fragment = sheet.attribute("location");
        if (fits(fragment.isEmpty() ? "" : target + fragment)) {
          byFirstRow.put(
              Long.valueOf(range.group(2)),
              new Span(
                  Long.parseLong(requireNonNullElse(range.group(4), range.group(2))),
                  fragment.isEmpty() ? requireNonNull(target) : target + "#" + fragment));
        }
      }
    }
  }

  boolean isEmpty() {
    return targets.isEmpty();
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
