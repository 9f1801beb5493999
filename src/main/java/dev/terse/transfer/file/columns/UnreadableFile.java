package dev.terse.transfer.file.columns;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fault of a whole file, for which none of it is imported. */
public final class UnreadableFile extends RuntimeException {
  private final long line;
  private @Nullable String parameter;
  private transient @Nullable ColumnMap header;

  /** Takes 0 if no one line is at fault. */
  public UnreadableFile(long line, String detail) {
    super(detail, null, false, false);
    this.line = line;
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
