package dev.terse.transfer.file.columns;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fault of a whole file, for which none of it is imported. */
public final class UnreadableFile extends RuntimeException {
  private final long line;
  private @Nullable String parameter;
  private transient @Nullable ColumnMap header;
  private transient @Nullable Tabs tabs;

  /** Takes 0 if no one line is at fault. */
  public UnreadableFile(long line, String detail) {
    super(detail, null, false, false);
    this.line = line;
  }

  public static UnreadableFile ofAnotherDatabase() {
    return new UnreadableFile(
        0,
        "The file is a dump or a database of PostgreSQL or SQLite, which Terse does not read."
            + " Export the table of links as CSV with a header, or use the product's own export or"
            + " the JSON of its API.");
  }

  /** Names the import's parameter that would settle this fault. */
  public UnreadableFile settledBy(String name) {
    parameter = name;
    return this;
  }

  /** Adds the file's columns, so that they can be offered for mapping. */
  public UnreadableFile with(ColumnMap columns) {
    header = columns;
    return this;
  }

  /** Adds a workbook's tabs, so that another one can be offered. */
  public UnreadableFile with(Tabs offered) {
    tabs = offered;
    return this;
  }

  public @Nullable Tabs tabs() {
    return tabs;
  }

  public List<Heading> headings() {
    return header == null ? List.of() : Heading.of(header);
  }

  public @Nullable String parameter() {
    return parameter;
  }

  public long line() {
    return line;
  }
}
