package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = "Delete links. Their codes stay taken, and edit --restore brings them back.")
final class DeleteCommand extends Action {
  @Parameters(paramLabel = "CODE", arity = "1..*", description = "Any code of each link.")
  List<String> codes = new ArrayList<>();

  @Option(
      names = "--domain",
      description = "The domain of these codes, unless it is the default one.")
  @Nullable String domain;

  @Override
  public Integer call() throws IOException {
    int exitCode = 0;
    for (String code : codes) {
      try {
        api().delete(Api.linkPath(code, "", Api.fields("domain", domain)));
        print(Api.fields("deleted", code), "Deleted " + code + ".");
      } catch (Failure refused) {
        if (!refused.is(404, "") && !refused.is(410, "")) {
          throw refused;
        }
        warn(code + ": " + refused.getMessage());
        exitCode = Failure.REFUSED;
      }
    }
    return exitCode;
  }
}
