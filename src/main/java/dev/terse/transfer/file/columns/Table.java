package dev.terse.transfer.file.columns;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;

/** A file of links, which can be streamed more than once. */
public interface Table {
  /** The longest cell: room for the longest destination. */
  int MAX_CELL = 256 << 10;

  /** The most characters in one row. */
  int MAX_ROW = 4 * MAX_CELL;

  ColumnMap header();

  /** Passes on every row that is not blank, in order. */
  void read(Consumer<Row> rows) throws IOException;

  /**
   * What whoever imports the file should know of how it was read. Ask after it has been read once.
   */
  List<String> remarks();

  Charset encoding();

  /** What stands between cells when the table is given back as CSV. */
  default char separator() {
    return ',';
  }
}
