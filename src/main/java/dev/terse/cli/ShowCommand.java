package dev.terse.cli;

import dev.terse.cli.client.Action;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "show", description = "Show one link, with each of its fields on a line.")
final class ShowCommand extends Action {
  @Mixin OneLink link = new OneLink();

  @Override
  public Integer call() throws IOException {
    JsonNode found = api().get(link.path(""));
    print(
        found,
        found
            .propertyStream()
            .map(
                field ->
                    "%-15s %s"
                        .formatted(
                            field.getKey(),
                            field.getValue().isString()
                                ? field.getValue().asString()
                                : field.getValue()))
            .collect(Collectors.joining("\n")));
    return 0;
  }
}
