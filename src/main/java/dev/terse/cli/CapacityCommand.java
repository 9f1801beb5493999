package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "capacity",
    description =
        "Show how many links fit: in this instance, or in the space that the options give.")
final class CapacityCommand extends Action {
  @Option(names = "--alphabet", description = "base62, base66, base36, or the symbols.")
  @Nullable String alphabet;

  @Option(names = "--length", description = "Characters in a code.")
  @Nullable Integer length;

  @Option(names = "--attempts", description = "Draws allowed for one link.")
  @Nullable Integer attempts;

  @Option(names = "--success", description = "The share of requests that must succeed.")
  @Nullable Double success;

  @Option(names = "--fill", description = "The share of codes that is taken.")
  @Nullable Double fill;

  @Option(names = "--links", description = "How many links you expect. Gives the length for them.")
  @Nullable Long links;

  @Override
  public Integer call() throws IOException {
    ObjectNode question = given("alphabet", "length", "attempts", "success", "fill", "links");
    printLines(api().get("/api/v1/capacity" + Api.query(question)), 22);
    return 0;
  }
}
