package dev.terse.cli.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The options that choose links. */
public final class Filters {
  @Option(
      names = {"-q", "--search"},
      paramLabel = "<words>",
      description = "Parts of a code, the title or a destination, or a short URL.")
  @Nullable String words;

  @Option(
      names = "--tag",
      paramLabel = "<tag>",
      description = "Only links with this tag. Repeat it to need several.")
  List<String> tags = new ArrayList<>();

  @Option(names = "--domain", description = "Only links on this domain.")
  public @Nullable String domain;

  @Option(names = "--owner", description = "Only this owner's links.")
  @Nullable String owner;

  @Option(
      names = "--external-id",
      paramLabel = "<id>",
      description = "Only links with this ID from another program.")
  @Nullable String externalId;

  @Option(
      names = "--state",
      description = "active, scheduled, expired, used-up, disabled, blocked or deleted.")
  @Nullable String state;

  @Option(
      names = "--created-from",
      paramLabel = "<date>",
      description = "A date in UTC, or a time with an offset.")
  @Nullable String createdFrom;

  @Option(
      names = "--created-to",
      paramLabel = "<date>",
      description = "A date, which is included, or a time, which is not.")
  @Nullable String createdTo;

  @Option(names = "--deleted", description = "The deleted links, in place of the others.")
  @Nullable Boolean deleted;

  public ObjectNode fields() {
    return Api.fields(
        "q",
        words,
        "tag",
        tags.isEmpty() ? null : tags,
        "domain",
        domain,
        "owner",
        owner,
        "externalId",
        externalId,
        "state",
        state,
        "createdFrom",
        createdFrom,
        "createdTo",
        createdTo,
        "deleted",
        deleted);
  }

  public String query() {
    return Api.query(fields());
  }
}
