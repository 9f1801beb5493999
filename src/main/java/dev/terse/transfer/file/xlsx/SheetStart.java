package dev.terse.transfer.file.xlsx;

import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.HeaderRow;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;

/** The first rows of one sheet, which show whether it holds links, and where its header is. */
final class SheetStart {
  /** The first sheet with a header and links is the best. Without one, more links are better. */
  static final Comparator<SheetStart> BY_MERIT =
      Comparator.<SheetStart, Find>comparing(start -> start.find)
          .thenComparingLong(start -> start.find == Find.LINKS ? start.links : 0)
          .thenComparingInt(start -> -start.position);

  /** What the rows have, from the least to the most. */
  private enum Find {
    NOTHING,
    HEADER,
    LINKS,
    /** No header names the destinations, but their own cells read "Link" or the like. */
    NAMED_HYPERLINKS,
    HEADER_AND_LINKS
  }

  final int position;
  private final List<HeaderRow.Candidate> rows;
  private final Reading reading;
  private final long links;
  private final Find find;

  SheetStart(int position, List<HeaderRow.Candidate> rows, Reading given) {
    this.position = position;
    this.rows = rows;
    links = rows.stream().filter(HeaderRow.Candidate::holdsAddress).count();
    boolean named = header(given).isPresent();
    int hyperlinks = named || given.columns().containsKey(Column.URL) ? -1 : namedHyperlinks();
    reading = hyperlinks < 0 ? given : given.withUrlAt(hyperlinks);
    if (named) {
      // A sheet that only updates links needs no destinations.
      find = links > 0 || given.update() ? Find.HEADER_AND_LINKS : Find.HEADER;
    } else {
      find = hyperlinks >= 0 ? Find.NAMED_HYPERLINKS : links > 0 ? Find.LINKS : Find.NOTHING;
    }
  }

  /** Reads as many rows as may stand above a header. Only formulas' hyperlinks are marked yet. */
  static List<HeaderRow.Candidate> firstRows(Sheet sheet) throws XMLStreamException {
    List<HeaderRow.Candidate> first = new ArrayList<>();
    int chars = 0;
    for (Sheet.Line row = sheet.next(); row != null; row = sheet.next()) {
      BitSet hyperlinks = new BitSet();
      for (int at = 0; at < row.cells().size(); at++) {
        hyperlinks.set(at, row.cells().get(at).hasHyperlinkFormula());
        chars += row.cells().get(at).text().length();
      }
      first.add(new HeaderRow.Candidate(row.number(), row.texts(), hyperlinks));
      if (first.size() == HeaderRow.ROWS_SEARCHED || chars > Table.MAX_ROW) {
        break;
      }
    }
    return first;
  }

  private Optional<HeaderRow> header(Reading how) {
    return HeaderRow.among(rows, how).filter(row -> row.header().score() > 0);
  }

  /** Returns -1 if no hyperlink's text is a usual header of destinations. */
  private int namedHyperlinks() {
    return rows.stream()
        .flatMapToInt(
            row ->
                row.hyperlinks().stream()
                    .filter(at -> at < row.cells().size())
                    .filter(
                        at -> Column.URL.headers().contains(Column.normalise(row.cells().get(at)))))
        .findFirst()
        .orElse(-1);
  }

  boolean isKnownByHyperlinks() {
    return find == Find.NAMED_HYPERLINKS;
  }

  /** Throws unless each column that is read is certain. */
  HeaderRow heading() {
    HeaderRow heading = header(reading).orElseGet(this::withoutHeader);
    heading.header().checked(heading.line());
    return heading;
  }

  private HeaderRow withoutHeader() {
    if (rows.stream().anyMatch(row -> row.cells().size() > 1) && !HeaderRow.isNumbered(reading)) {
      throw HeaderRow.missing(rows, reading);
    }
    return HeaderRow.none(rows, reading);
  }
}
