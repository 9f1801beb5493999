package dev.terse.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.platform.http.Permits;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.transfer.file.SourceRows;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;
import org.springframework.stereotype.Component;

/**
 * Gives somebody's own file back, with each row's short URL, result and reason. They send it again,
 * so their other columns are never stored.
 */
@Component
final class Sheets {
  private static final int ADDED_COLUMNS = 3;
  private static final long MAX_CHARS = 1L << 30;

  private final Uploads uploads;
  private final ImportResults results;
  private final Domains domains;

  /** Reading a workbook can take tens of megabytes. */
  private final Permits permits = new Permits(1, Duration.ofSeconds(10));

  enum Format {
    CSV,
    XLSX
  }

  /** What the first pass over the rows finds. */
  private static final class Size {
    long rows;
    long chars;
    int columns;
    int longestCell;

    void add(List<?> row) {
      rows++;
      columns = Math.max(columns, row.size());
      chars += columns + ADDED_COLUMNS;
      row.forEach(
          cell -> {
            chars += cell.toString().length();
            longestCell = Math.max(longestCell, cell.toString().length());
          });
      if (chars > MAX_CHARS) {
        throw new Problem(
            ProblemType.TOO_LARGE,
            "The sheet would be larger than 1 GiB. Download the import's rows instead.");
      }
    }
  }

  Sheets(Uploads uploads, ImportResults results, Domains domains) {
    this.uploads = uploads;
    this.results = results;
    this.domains = domains;
  }

  /** Opens the output only once nothing more can be refused. */
  void write(
      ImportReport report,
      InputStream body,
      long declaredBytes,
      Format format,
      IOSupplier<OutputStream> output)
      throws IOException {
    if (report.running() || report.tally().rowsDone() == 0 || report.fingerprint() == null) {
      throw new Problem(
          ProblemType.CONFLICT,
          report.running()
              ? "This import is still running."
              : "This import has no results for a sheet. Run the file again.");
    }
    Path file = uploads.save(body, declaredBytes);
    try {
      if (!uploads.fingerprint(file).equals(report.fingerprint())) {
        throw new Problem(
            ProblemType.CONFLICT,
            "This is not the file that was imported, or it has been saved again since. Import it"
                + " again, which skips what is there, and ask for that import's sheet.");
      }
      try (var unused = permits.take()) {
        copy(report, new SourceRows(file, report.parameters()), format, output);
      }
    } finally {
      uploads.delete(file);
    }
  }

  private void copy(
      ImportReport report, SourceRows source, Format format, IOSupplier<OutputStream> output)
      throws IOException {
    Size size = new Size();
    source.read(row -> size.add(row.cells()));
    if (format == Format.XLSX
        && !Spreadsheet.fitsExcel(size.rows, size.columns + ADDED_COLUMNS, size.longestCell)) {
      throw Problem.invalid(
          "format",
          "must be csv for this file, because Excel takes at most 1,048,576 rows, 16,384 columns"
              + " and 32,767 characters in a cell");
    }
    // Two columns of one name would keep the sheet from being imported in its turn.
    boolean taken =
        source.headers().stream()
            .anyMatch(name -> name.replaceAll("[\\W_]", "").equalsIgnoreCase("shorturl"));
    List<String> added = List.of(taken ? "New short URL" : "Short URL", "Result", "Reason");
    LongFunction<List<String>> resultOfLine = cellsByLine(report);
    Spreadsheet sheet =
        format == Format.XLSX
            ? Spreadsheet.xlsx(output.get(), size.columns + ADDED_COLUMNS)
            : Spreadsheet.csv(output.get(), source.separator());
    source.read(
        row -> {
          switch (row.role()) {
            case HEADER -> sheet.heading(widen(row.cells(), size.columns, added));
            case OTHER -> sheet.row(widen(row.cells(), size.columns, List.of("", "", "")).stream());
            case LINK ->
                sheet.row(
                    widen(row.cells(), size.columns, resultOfLine.apply(row.line())).stream());
          }
        });
    sheet.finish();
  }

  /**
   * Gives the added cells of each link's row, in the file's order. An earlier release may have
   * passed over a row, and then has no result for its line.
   */
  private LongFunction<List<String>> cellsByLine(ImportReport report) {
    Iterator<Result> found = resultsOf(report.id());
    Deque<Result> next = new ArrayDeque<>();
    return line -> {
      if (next.isEmpty() && found.hasNext()) {
        next.add(found.next());
      }
      return !next.isEmpty() && next.element().line() == line
          ? cells(next.remove(), report.dryRun())
          : List.of("", "", Result.UNKNOWN);
    };
  }

  /** The results follow the file's order, as far as no batch is missing. */
  private Iterator<Result> resultsOf(UUID job) {
    List<Integer> stored = results.batches(job);
    return IntStream.range(0, stored.size())
        .takeWhile(n -> stored.get(n) == n + 1)
        .boxed()
        .flatMap(n -> results.of(job, n + 1).stream())
        .iterator();
  }

  private List<String> cells(Result result, boolean dryRun) {
    ShortCode code = result.shortCode();
    String word =
        !dryRun
            ? result.kind().name().toLowerCase(Locale.ROOT)
            : switch (result.kind()) {
              case IMPORTED -> "new";
              case UPDATED -> "would be updated";
              case SKIPPED -> "would be skipped";
              case REJECTED -> "would be rejected";
            };
    return List.of(
        code == null ? "" : domains.shortUrl(code), word, requireNonNullElse(result.detail(), ""));
  }

  private static List<Object> widen(List<?> cells, int width, List<String> added) {
    List<Object> row = new ArrayList<>(cells);
    row.addAll(Collections.nCopies(width - cells.size(), ""));
    row.addAll(added);
    return row;
  }
}
