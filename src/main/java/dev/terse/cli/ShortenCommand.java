package dev.terse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "shorten",
    modelTransformer = SettingFlags.OfNewLinks.class,
    description = "Shorten URLs. Prints a line for each, which is empty if it was refused.")
final class ShortenCommand extends Action {
  @Parameters(
      paramLabel = "URL",
      description = "If there is none, each line of standard input is one.")
  List<String> urls = new ArrayList<>();

  @Option(names = "--alias", description = "A chosen code.")
  @Nullable String alias;

  @Option(names = "--secret", description = "Draw a code that nobody can guess.")
  @Nullable Boolean secret;

  @Option(names = "--no-reuse", description = "Make a new link even if the URL has one.")
  boolean separate;

  @Option(names = "--domain", description = "A registered domain.")
  @Nullable String domain;

  @Option(
      names = "--upsert",
      description = "If a link has the external ID, apply the URL and the other flags to it.")
  @Nullable Boolean upsert;

  @Override
  public Integer call() throws IOException {
    Iterator<String> inputs =
        urls.isEmpty()
            ? new BufferedReader(new InputStreamReader(session().in(), UTF_8.newDecoder()))
                .lines()
                .map(line -> line.replaceFirst("^\uFEFF", ""))
                .filter(line -> !line.isBlank())
                .iterator()
            : urls.iterator();
    ObjectNode request = given("alias", "secret", "domain", "upsert").put("reuse", !separate);
    request.setAll(new SettingFlags.OfNewLinks().given(command()));
    int exitCode = 0;
    while (inputs.hasNext()) {
      String url = inputs.next();
      try {
        printFields(api().post("/shorten", request.put("url", url)), "shortUrl");
      } catch (Failure refused) {
        JsonNode problem = refused.problem();
        // Only a fault of this one URL is a reason to go on with the next.
        if (problem == null || refused.exitCode() != Failure.REFUSED || !problem.has("field")) {
          throw refused;
        }
        warn(url + ": " + refused.getMessage());
        print(problem, "");
        exitCode = Failure.REFUSED;
      }
    }
    return exitCode;
  }
}
