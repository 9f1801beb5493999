package dev.terse.cli.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import picocli.CommandLine.Option;

/** The cells that a command is to reach: those named, or else the one server at TERSE_URL. */
public final class EveryCell {
  @Option(
      names = "--cells",
      split = ",",
      paramLabel = "<url>",
      description =
          "The address of each cell, not the router's. Default: TERSE_CELL_URLS, else TERSE_URL.")
  List<String> urls = new ArrayList<>();

  private List<Api> all(Session session) {
    String setting = session.variable("TERSE_CELL_URLS");
    if (!urls.isEmpty() || setting != null) {
      return (urls.isEmpty() ? Stream.of(requireNonNull(setting).split(",", -1)) : urls.stream())
          .map(url -> new Api(session, url.strip(), urls.isEmpty() ? "TERSE_CELL_URLS" : "--cells"))
          .toList();
    }
    return List.of(new Api(session));
  }

  /** One cell's failure does not stop the others. Names each, and returns the worst exit code. */
  public int each(Session session, IOConsumer<Api> step) throws IOException {
    List<Api> cells = all(session);
    int exitCode = 0;
    for (Api cell : cells) {
      try {
        step.accept(cell);
      } catch (Failure failure) {
        String place = cells.size() > 1 ? cell.base() + ": " : "";
        session.err().println(Session.printable(place + failure.getMessage()));
        exitCode = Math.max(exitCode, failure.exitCode());
      }
    }
    return exitCode;
  }
}
