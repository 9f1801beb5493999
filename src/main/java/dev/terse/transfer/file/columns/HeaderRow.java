package dev.terse.transfer.file.columns;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The row that names a file's columns. A title may stand above it.
 *
 * @param line the header's own, after which the data starts; 0 if there is no header
 * @param doubtful whether it or a row above it could as well have been meant as a link
 */
public record HeaderRow(ColumnMap header, long line, boolean doubtful) {
  public static final int ROWS_SEARCHED = 30;

  /** The header that names the most columns is the best, and then the one with the most cells. */
  public static final Comparator<HeaderRow> BY_MERIT =
      Comparator.<HeaderRow>comparingInt(heading -> heading.header().score())
          .thenComparingLong(
              heading ->
                  heading.header().headers().stream().filter(name -> !name.isEmpty()).count());

  private static final Pattern ADDRESS =
      Pattern.compile("(?is)(https?:/)?/\\S+|[^\\s/@]+\\.\\p{L}{2,}+([:/?#]\\S*)?");

  /**
   * A row of cells, before it is known what they are.
   *
   * @param hyperlinks the positions of the cells that lead somewhere, whatever they show
   */
  public record Candidate(long line, List<String> cells, BitSet hyperlinks) {
    public boolean holdsAddress() {
      return !hyperlinks.isEmpty()
          || cells.stream().map(Row::trim).anyMatch(ADDRESS.asMatchPredicate());
    }

    private long filled() {
      return cells.stream().filter(cell -> !Row.trim(cell).isEmpty()).count();
    }

    private String cell(int at) {
      return at < cells.size() ? Row.trim(cells.get(at)) : "";
    }
  }

  /** The best of the rows before the first link. Its score is 0 if it names no destination. */
  public static Optional<HeaderRow> among(List<Candidate> rows, Reading reading) {
    return IntStream.range(0, rows.size())
        .takeWhile(n -> !isLink(rows.get(n), reading))
        .mapToObj(n -> of(rows, n, reading))
        .flatMap(Optional::stream)
        .max(BY_MERIT);
  }

  private static Optional<HeaderRow> of(List<Candidate> rows, int n, Reading reading) {
    Candidate row = rows.get(n);
    ColumnMap header = new ColumnMap(row.cells(), reading);
    int known =
        (reading.columns().isEmpty() ? header : new ColumnMap(row.cells(), Reading.UNAIDED))
            .score();
    int at = header.positionOf(Column.URL);
    if (at >= 0 && (isAmongHyperlinks(rows, n, at) || (known == 1 && isRepeated(rows, n, at)))) {
      return Optional.empty();
    }
    boolean passesRows =
        rows.subList(0, n).stream().anyMatch(above -> above.filled() > 1 || above.holdsAddress());
    return Optional.of(
        new HeaderRow(header, row.line(), passesRows || (isNumbered(reading) && known == 0)));
  }

  /**
   * A cell that reads "Link" is no header if it is a hyperlink, or stands below one. Only a title
   * may have a hyperlink above the destinations.
   */
  private static boolean isAmongHyperlinks(List<Candidate> rows, int n, int at) {
    return rows.subList(0, n + 1).stream()
        .anyMatch(row -> row.hyperlinks.get(at) && (row.filled() > 1 || rows.get(n).filled() == 1));
  }

  /**
   * Nor is it one if it stands below a row as full as its own, and other cells of its column read
   * the same.
   */
  private static boolean isRepeated(List<Candidate> rows, int n, int at) {
    Candidate row = rows.get(n);
    return row.filled() > 1
        && rows.subList(0, n).stream().anyMatch(above -> above.filled() >= row.filled())
        && rows.stream().filter(other -> other.cell(at).equals(row.cell(at))).count() > 1;
  }

  /** Says where the links start, if that is not plain. */
  public Optional<String> remark() {
    return Optional.of("Line " + line + " was read as the header, so only the rows below it count.")
        .filter(remark -> doubtful);
  }

  /** Stands in for the header of a file that has none. */
  public static HeaderRow none(List<Candidate> rows, Reading reading) {
    return new HeaderRow(
        ColumnMap.numbered(
            rows.stream().mapToInt(row -> row.cells().size()).max().orElse(1), reading),
        0,
        false);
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
        || (at >= 0 && row.cell(at).matches("(?s)[^\\s.]+\\.\\S+|/\\S+|(mailto|tel|sms):.*"));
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
