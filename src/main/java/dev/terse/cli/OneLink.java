package dev.terse.cli;

import dev.terse.cli.client.Api;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name one link. */
final class OneLink {
  @Parameters(index = "0", paramLabel = "CODE", description = "Any of the link's codes.")
  String code = "";

  @Option(names = "--domain", description = "That code's domain, unless it is the default one.")
  @Nullable String domain;

  /**
   * The API's path of the link or of something below it. Takes more parameters as {@link Api#query}
   * does.
   */
  String path(String below, @Nullable Object... parameters) {
    return "/api/v1/links/"
        + Api.segment(code)
        + below
        + Api.query(Stream.concat(Stream.of("domain", domain), Stream.of(parameters)).toArray());
  }
}
