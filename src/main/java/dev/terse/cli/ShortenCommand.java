package dev.terse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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

@Command(
    name = "shorten",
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

  @Option(names = "--title", description = "A title to find it by.")
  @Nullable String title;

  @Option(names = "--tag", paramLabel = "<tag>", description = "A tag. May be repeated.")
  @Nullable List<String> tags;

  @Option(
      names = "--expires-at",
      paramLabel = "<time>",
      description = "Such as 2030-01-31T14:05:00Z.")
  @Nullable String expiresAt;

  @Option(
      names = "--max-visits",
      paramLabel = "<number>",
      description = "How often it may be opened.")
  @Nullable Integer maxVisits;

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
    int exitCode = 0;
    while (inputs.hasNext()) {
      String url = inputs.next();
      try {
        printFields(
            api()
                .post(
                    "/shorten",
                    Api.fields(
                        "url",
                        url,
                        "alias",
                        alias,
                        "secret",
                        secret,
                        "reuse",
                        !separate,
                        "domain",
                        domain,
                        "title",
                        title,
                        "tags",
                        tags,
                        "expiresAt",
                        expiresAt,
                        "maxVisits",
                        maxVisits)),
            "shortUrl");
      } catch (Failure refused) {
        JsonNode problem = refused.problem();
        // Only a fault of this one URL is a reason to go on with the next.
        if (problem == null || refused.exitCode() != Failure.REFUSED || !problem.has("field")) {
          throw refused;
        }
        session().err().println(Session.printable(url + ": " + refused.getMessage()));
        print(problem, "");
        exitCode = Failure.REFUSED;
      }
    }
    return exitCode;
  }
}
