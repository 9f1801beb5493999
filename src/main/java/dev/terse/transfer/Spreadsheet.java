package dev.terse.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams rows to a file in which no text can run as a formula. */
public interface Spreadsheet {
  String XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

  static Spreadsheet csv(OutputStream out, char separator) throws IOException {
    return new SafeCsv(new BufferedWriter(new OutputStreamWriter(out, UTF_8)), separator);
  }

  static Spreadsheet xlsx(OutputStream out, int columns) {
    return new SafeWorkbook(out, "Links", IntStream.range(0, columns).map(column -> 28).toArray());
  }

  static boolean fitsExcel(long rows, int columns, int longestCell) {
    return rows <= 1 << 20 && columns <= 1 << 14 && longestCell < 1 << 15;
  }

  /** A row that names the columns. */
  default void heading(List<?> cells) {
    row(cells.stream());
  }

  /** A null leaves its cell empty. */
  void row(Stream<? extends @Nullable Object> cells);

  /** Writes the end of the file, and leaves the output open. */
  void finish() throws IOException;
}
