package dev.terse.link.bulk;

import dev.terse.code.ShortCode;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A request to change many links. */
@Schema(
    example =
        "{\"filter\": {\"tag\": [\"spring\"]}, \"change\": {\"addTags\": [\"2030\"]}, \"dryRun\":"
            + " true}",
    requiredProperties = "change")
public record EditRequest(
    @Schema(
            implementation = Object.class,
            types = "object",
            description = "The list's filter. One that is empty needs \"all\": true.")
        @Nullable LinkQuery filter,
    @Schema(description = "In place of a filter: up to 10,000 links.") @Nullable List<Named> links,
    @Schema(
            implementation = Object.class,
            types = "object",
            description =
                "A patch's fields except alias, and addTags, removeTags, deleted and replaceInUrl:"
                    + " {from, to}.")
        BulkChange change,
    @Schema(description = "Report what would happen, and change nothing.") boolean dryRun) {
  private static final int MAX_LINKS = 10_000;
  private static final Map<String, Class<?>> FIELDS =
      Map.of(
          "filter",
          JsonNode.class,
          "links",
          JsonNode.class,
          "change",
          JsonNode.class,
          "dryRun",
          Boolean.class);

  /** One link, by any of its codes. */
  @Schema(name = "NamedLink", requiredProperties = "code")
  public record Named(String code, @Nullable String domain) {}

  public EditRequest {
    if ((filter == null) == (links == null)) {
      throw Problem.invalid("Give either filter or links.");
    }
    if (links != null && (links.isEmpty() || links.size() > MAX_LINKS)) {
      throw Problem.invalid("links", "must name 1 to 10,000 links");
    }
  }

  static EditRequest read(Body<EditRequest> body) {
    Map<String, @Nullable Object> fields = body.fields(FIELDS);
    return new EditRequest(
        fields.get("filter") instanceof JsonNode filter ? filter(filter) : null,
        fields.get("links") instanceof JsonNode links
            ? Input.each("links", "item", MAX_LINKS, Json.array("links", links), EditRequest::named)
            : null,
        BulkChange.read(Input.required("change", (JsonNode) fields.get("change"))),
        Boolean.TRUE.equals(fields.get("dryRun")));
  }

  private static Named named(JsonNode object) {
    Named named = Json.record(object, Named.class);
    Input.line("code", named.code(), 8 * ShortCode.MAX_LENGTH);
    return named;
  }

  private static LinkQuery filter(JsonNode given) {
    LinkQuery query = LinkQuery.read(given);
    if (!query.narrows() && !given.path("all").booleanValue(false)) {
      throw Problem.invalid("filter", "is empty, so it needs \"all\": true to change every link");
    }
    return query;
  }
}
