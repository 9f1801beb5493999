package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Filters;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "qr", description = "Save a ZIP file with the QR codes of up to 10,000 links.")
final class QrCommand extends Action {
  @Parameters(paramLabel = "FILE", description = "Such as codes.zip.")
  @Nullable Path file;

  @Option(names = "--format", paramLabel = "<png|svg>", description = "Default: png.")
  @Nullable String format;

  @Option(names = "--size", description = "Width and height in pixels. Default: 512.")
  @Nullable Integer size;

  @Option(names = "--color", paramLabel = "<hex>", description = "Default: 000000.")
  @Nullable String color;

  @Option(names = "--background", paramLabel = "<hex>", description = "Default: ffffff.")
  @Nullable String background;

  @Option(names = "--margin", description = "In modules. Default: 4.")
  @Nullable Integer margin;

  @Option(names = "--logo", description = "Put the domain's logo in the middle.")
  @Nullable Boolean logo;

  @Option(names = "--scan", description = "Count the codes' clicks as scans.")
  @Nullable Boolean scan;

  @Mixin Filters filters = new Filters();

  @Override
  public Integer call() throws IOException {
    ObjectNode style = given("format", "size", "color", "background", "margin", "logo", "scan");
    return download("/api/v1/qr" + filters.query(style), file);
  }
}
