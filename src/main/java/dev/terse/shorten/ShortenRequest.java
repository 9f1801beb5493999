package dev.terse.shorten;

import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A request for a link: how its code is chosen, and its settings. */
@Schema(example = "{\"url\": \"https://example.com/a\"}")
public record ShortenRequest(
    @Schema(
            description =
                "A chosen code, of 1 to 128 letters, digits or emoji, with / between segments.")
        @Nullable String alias,
    @Schema(description = "Draw an unguessable code of 20 characters.") @Nullable Boolean secret,
    @Schema(description = "Default true: hand out the owner's existing plain link for this URL.")
        @Nullable Boolean reuse,
    @Schema(description = "A registered domain. Default: the base URL's.") @Nullable String domain,
    @Schema(description = "If a link of yours has this externalId, apply the given fields to it.")
        @Nullable Boolean upsert,
    @Schema(hidden = true) LinkPatch settings) {
  static final Map<String, Class<?>> FIELDS = LinkPatch.typesOf(Setting.ofNewLinks());

  static {
    FIELDS.putAll(Json.typesOf(ShortenRequest.class));
    FIELDS.remove("settings");
  }

  static ShortenRequest of(JsonNode object) {
    Map<String, @Nullable Object> fields = Json.fields(object, FIELDS);
    return new ShortenRequest(
        (String) fields.get("alias"),
        (Boolean) fields.get("secret"),
        (Boolean) fields.get("reuse"),
        (String) fields.get("domain"),
        (Boolean) fields.get("upsert"),
        LinkPatch.of(fields));
  }

  boolean upserts() {
    return Boolean.TRUE.equals(upsert);
  }
}
