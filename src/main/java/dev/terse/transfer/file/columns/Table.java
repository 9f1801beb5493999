package dev.terse.transfer.file.columns;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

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
   * Does the same, and passes on the other rows of a spreadsheet in their places, each with its
   * line: the header, those above it, and the blank ones.
   */
  default void readWhole(Consumer<Row> rows, ObjLongConsumer<List<?>> others) throws IOException {
    read(rows);
  }

  /** Returns 0 if no row of the file is its header. */
  default long headerLine() {
    return 0;
  }

  /** The columns that earlier releases did not read when they imported this file. */
  default Set<Column> newlyRead() {
    return header().newlyRead();
  }

  /** Only a workbook has tabs. */
  default @Nullable Tabs tabs() {
    return null;
  }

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
