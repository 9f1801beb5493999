package dev.terse.link;

import dev.terse.http.Json;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What an edit can change. A field that is left out stays, and null removes one. */
@Schema(example = "{\"url\": \"https://example.com/b\", \"expiresAt\": null}")
public record LinkPatch(
    @Nullable String url,
    @Schema(nullable = true) @Nullable String title,
    @Schema(nullable = true) @Nullable List<String> tags,
    @Schema(format = "date-time", nullable = true) @Nullable String startsAt,
    @Schema(format = "date-time", nullable = true) @Nullable String expiresAt,
    @Schema(nullable = true) @Nullable Integer maxVisits,
    @Schema(nullable = true) @Nullable String password,
    @Nullable Integer redirectStatus,
    @Nullable Boolean forwardQuery,
    @Nullable Boolean disabled,
    @Schema(description = "Only an admin can give a link to another owner.") @Nullable String owner)
    implements Options.Given {

  /** A link's fields as they stand, but for its password. */
  static ObjectNode fieldsOf(Link link) {
    Options options = link.options();
    return Json.MAPPER.valueToTree(
        new LinkPatch(
            link.url(),
            options.title(),
            options.tags(),
            Objects.toString(options.startsAt(), null),
            Objects.toString(options.expiresAt(), null),
            options.maxVisits(),
            null,
            options.redirectStatus(),
            options.forwardQuery(),
            link.isDisabled(),
            link.owner()));
  }
}
