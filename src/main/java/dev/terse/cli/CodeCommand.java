package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "code",
    description = "Rename a link, or give it another code.",
    subcommands = {CodeCommand.Rename.class, CodeCommand.Add.class})
final class CodeCommand {
  @Command(name = "rename", description = "Rename a link. Its earlier code keeps working.")
  static final class Rename extends Action {
    @Mixin OneLink link = new OneLink();

    @Parameters(index = "1", paramLabel = "ALIAS", description = "The new code.")
    String alias = "";

    @Override
    public Integer call() throws IOException {
      printFields(api().patch(link.path(""), Api.fields("alias", alias)), "shortUrl");
      return 0;
    }
  }

  @Command(name = "add", description = "Give a link another code, and print its short URL.")
  static final class Add extends Action {
    @Mixin OneLink link = new OneLink();

    @Parameters(index = "1", paramLabel = "ALIAS", description = "The code to add.")
    String alias = "";

    @Option(
        names = "--on",
        paramLabel = "<domain>",
        description = "The added code's domain. Default: the link's.")
    @Nullable String domain;

    @Override
    public Integer call() throws IOException {
      JsonNode changed =
          api().post(link.path("/codes"), Api.fields("alias", alias, "domain", domain));
      JsonNode others = changed.path("otherCodes");
      print(changed, others.path(others.size() - 1).path("shortUrl").asString());
      return 0;
    }
  }
}
