package dev.terse.transfer.file;

import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.TimeSpan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A file's own rows, with all their columns, in the order in which an import takes them. */
public final class SourceRows {
  private final Table table;

  /** Only the row of a link has a result. */
  public enum Role {
    HEADER,
    LINK,
    OTHER
  }

  /** A cell is a text, a {@link BigDecimal}, a {@link LocalDateTime} or a {@link TimeSpan}. */
  public record SourceRow(Role role, long line, List<?> cells) {}

  /** Reads the file with the parameters that its import had. */
  public SourceRows(Path file, Map<String, String> parameters) throws IOException {
    table =
        Tables.open(
            () -> Files.newInputStream(file),
            Reading.of(parameters, "true".equals(parameters.get("update"))));
  }

  /** A file with no header has empty ones. */
  public List<String> headers() {
    return table.header().headers();
  }

  public char separator() {
    return table.separator();
  }

  /**
   * Passes on a spreadsheet's rows in their places, also those that are blank or stand above its
   * header. Any other file gets a header first.
   */
  public void read(Consumer<SourceRow> each) throws IOException {
    long header = table.headerLine();
    if (header == 0) {
      each.accept(new SourceRow(Role.HEADER, 0, headers()));
    }
    table.readWhole(
        row -> each.accept(new SourceRow(Role.LINK, row.line(), row.source())),
        (cells, line) ->
            each.accept(new SourceRow(line == header ? Role.HEADER : Role.OTHER, line, cells)));
  }
}
