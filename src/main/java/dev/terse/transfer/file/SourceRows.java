package dev.terse.transfer.file;

import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A file's own rows, with all their columns, in the order in which an import takes them. */
public final class SourceRows {
  private final Table table;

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

  /** A cell is a text, a {@link BigDecimal} or a {@link LocalDateTime}. */
  public void read(Consumer<List<?>> each) throws IOException {
    table.read(row -> each.accept(row.source()));
  }
}
