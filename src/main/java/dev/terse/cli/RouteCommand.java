package dev.terse.cli;

import dev.terse.cli.client.Action;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
    name = "route",
    description =
        "Show where a visitor would go: the destination, the rule's number and the link's state.")
final class RouteCommand extends Action {
  @Mixin OneLink link = new OneLink();

  @Option(names = "--system", description = "ios, android, windows, macos, linux or chromeos.")
  @Nullable String system;

  @Option(names = "--device", description = "mobile, tablet or desktop.")
  @Nullable String device;

  @Option(names = "--country", description = "Such as AT.")
  @Nullable String country;

  @Option(names = "--language", description = "Such as de-AT.")
  @Nullable String language;

  @Option(
      names = "--at",
      paramLabel = "<time>",
      description = "Such as 2030-01-31T14:05:00Z. Default: now.")
  @Nullable String at;

  @Override
  public Integer call() throws IOException {
    JsonNode route =
        api().get(link.path("/route", given("system", "device", "country", "language", "at")));
    printFields(route, "url", "rule", "state");
    if (route.has("split") && !json) {
      warn(
          "No rule matches, so a person gets a destination of the split test, and only a bot gets"
              + " this one.");
    }
    return 0;
  }
}
