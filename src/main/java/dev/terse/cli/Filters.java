package dev.terse.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose links. */
final class Filters {
  @Option(
      names = {"-q", "--search"},
      paramLabel = "<words>",
      description = "Parts of the code, title or destination.")
  @Nullable String words;

  @Option(names = "--tag", description = "Only links with this tag.")
  @Nullable String tag;

  @Option(names = "--domain", description = "Only links on this domain.")
  @Nullable String domain;

  @Option(names = "--deleted", description = "The deleted links, in place of the others.")
  boolean deleted;

  String query() {
    return Api.query("q", words, "tag", tag, "domain", domain, "deleted", deleted);
  }
}
