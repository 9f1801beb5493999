package dev.terse.cli;

import dev.terse.cli.client.Api;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that name one link. */
final class OneLink {
  @Parameters(index = "0", paramLabel = "CODE", description = "Any of the link's codes.")
  String code = "";

  @Option(names = "--domain", description = "That code's domain, unless it is the default one.")
  @Nullable String domain;

  /** The API's path of the link or of something below it. */
  String path(String below) {
    return path(below, Api.fields());
  }

  String path(String below, ObjectNode parameters) {
    return Api.linkPath(code, below, parameters.put("domain", domain));
  }
}
