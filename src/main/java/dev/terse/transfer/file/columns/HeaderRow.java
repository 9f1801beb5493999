package dev.terse.transfer.file.columns;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The row that names a file's columns. A title may stand above it.
 *
 * @param line the header's own, after which the data starts; 0 if there is no header
 */
public record HeaderRow(ColumnMap header, long line) {
  public static final int ROWS_SEARCHED = 30;

  /** The header that names the most columns is the best, and then the one with the most cells. */
  public static final Comparator<HeaderRow> BY_MERIT =
      Comparator.<HeaderRow>comparingInt(heading -> heading.header().score())
          .thenComparingLong(
              heading ->
                  heading.header().headers().stream().filter(name -> !name.isEmpty()).count());

  /** A row of cells, before it is known what they are. */
  public record Candidate(long line, List<String> cells) {}

  /** The best of the rows before the first link. Its score is 0 if it names no destination. */
  public static Optional<HeaderRow> among(List<Candidate> rows, Reading reading) {
    return rows.stream()
        .takeWhile(row -> !isLink(row, reading))
        .map(row -> new HeaderRow(new ColumnMap(row.cells(), reading), row.line()))
        .max(BY_MERIT);
  }

  /** Stands in for the header of a file that has none. */
  public static HeaderRow none(List<Candidate> rows, Reading reading) {
    return new HeaderRow(
        ColumnMap.numbered(
            rows.stream().mapToInt(row -> row.cells().size()).max().orElse(1), reading),
        0);
  }

  public static boolean isNumbered(Reading reading) {
    return reading.columns().getOrDefault(Column.URL, "").matches("\\d{1,5}");
  }

  /**
   * Where the destination goes by its number, any row would do as a header. So one with a host
   * there counts as a link.
   */
  private static boolean isLink(Candidate row, Reading reading) {
    int at =
        isNumbered(reading)
            ? Integer.parseInt(requireNonNull(reading.columns().get(Column.URL))) - 1
            : -1;
    return row.cells().stream().anyMatch(cell -> Row.trim(cell).matches("(?is)https?://\\S+"))
        || (at >= 0
            && at < row.cells().size()
            && Row.trim(row.cells().get(at)).matches("(?s)[^\\s.]+\\.\\S+|(mailto|tel|sms):.*"));
  }

  /** Says how to name the columns of a file whose destination was not found. */
  public static UnreadableFile missing(List<Candidate> rows, Reading reading) {
    ColumnMap guess =
        among(rows, reading)
            .map(HeaderRow::header)
            .filter(header -> header.headers().size() > 1)
            .orElseGet(() -> new ColumnMap(none(rows, reading).header().headers(), reading))
            .checked(rows.get(0).line());
    return new UnreadableFile(
            rows.get(0).line(),
            "The file seems to have several columns, but no header that names the destination. Give"
                + " its header or number as column.url, and the code's as column.alias. Or add a"
                + " first line such as url,alias,title, or just url if each line is one address.")
        .settledBy("column.url")
        .with(guess);
  }
}
