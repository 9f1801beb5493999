package dev.terse.cli;

import static java.util.Objects.requireNonNullElse;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.Filters;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Export links as CSV, or with --json as JSON Lines.")
final class ExportCommand extends Action {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard output.")
  @Nullable Path file;

  @Option(
      names = "--format",
      paramLabel = "<csv|jsonl>",
      description = "Default: by the file's ending, or csv.")
  @Nullable String format;

  @Mixin Filters filters = new Filters();

  @Override
  public Integer call() throws IOException {
    String chosen =
        requireNonNullElse(
            format, json || String.valueOf(file).endsWith(".jsonl") ? "jsonl" : "csv");
    return download("/api/v1/export" + filters.query(Api.fields("format", chosen)), file);
  }
}
