package dev.terse.link.search;

import dev.terse.code.ShortCode;
import dev.terse.link.settings.LinkState;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The filter as people give it, for lists, exports, statistics and edits. Any part may be left out.
 */
public record LinkQuery(
    @Schema(
            description =
                "Up to 10 words, each a part of a code, the title or a destination; or a short"
                    + " URL.")
        @Nullable String q,
    @Schema(description = "Repeat it for links that have several tags.") @Nullable List<String> tag,
    @Nullable String domain,
    @Nullable String owner,
    @Schema(description = "The link's ID in another program, exactly.") @Nullable String externalId,
    @Schema(implementation = LinkState.class) @Nullable String state,
    @Schema(description = "A date, or a time with an offset.") @Nullable String createdFrom,
    @Schema(description = "A date, which is included, or a time with an offset, which is not.")
        @Nullable String createdTo,
    @Schema(description = "The deleted links in place of the others.") @Nullable Boolean deleted,
    @Schema(hidden = true) @Nullable String timeZone) {

  /** An empty part is the same as none. */
  public LinkQuery {
    q = q == null || ShortCode.fold(q).matches("(?U)\\s*") ? null : q;
    tag =
        tag == null || tag.stream().allMatch(each -> given(each) == null)
            ? null
            : tag.stream().filter(each -> given(each) != null).toList();
    domain = given(domain);
    owner = given(owner);
    externalId = given(externalId);
    state = given(state);
    createdFrom = given(createdFrom);
    createdTo = given(createdTo);
    timeZone = given(timeZone);
  }

  /**
   * Reads a request's parameters. Spring's binding is not used, because it would split a tag at its
   * commas.
   */
  public static LinkQuery of(Map<String, String[]> parameters) {
    Function<String, @Nullable String> one =
        name -> parameters.containsKey(name) ? String.join(",", parameters.get(name)) : null;
    Boolean deleted;
    try {
      deleted =
          DefaultConversionService.getSharedInstance()
              .convert(parameters.getOrDefault("deleted", new String[] {""})[0], Boolean.class);
    } catch (ConversionException malformed) {
      throw Json.wrongType("deleted", Boolean.class);
    }
    return new LinkQuery(
        one.apply("q"),
        List.of(parameters.getOrDefault("tag", new String[0])),
        one.apply("domain"),
        one.apply("owner"),
        one.apply("externalId"),
        one.apply("state"),
        one.apply("createdFrom"),
        one.apply("createdTo"),
        deleted,
        parameters.getOrDefault("timeZone", new String[] {""})[0]);
  }

  /**
   * Reads a filter in a body, where one tag may stand without its list. It leaves out {@code all},
   * which only says that an empty filter is meant.
   */
  public static LinkQuery read(JsonNode given) {
    if (!(given.deepCopy() instanceof ObjectNode object)) {
      throw Problem.invalid("filter", "must be an object");
    }
    boolean all = object.path("all").booleanValue(false);
    object.remove("all");
    if (object.path("tag").isString()) {
      object.set("tag", object.arrayNode().add(object.get("tag")));
    }
    LinkQuery query = Json.record(object, LinkQuery.class);
    // An empty part is often a variable that was never set, and ignoring it would take too many
    // links.
    JsonNode kept = Json.MAPPER.valueToTree(query);
    for (String name : object.propertyNames()) {
      if (!all && !object.get(name).isNull() && !object.get(name).equals(kept.get(name))) {
        throw Problem.invalid(
            "filter", "has an empty " + name + "; leave it out, or add \"all\": true");
      }
    }
    return query;
  }

  public LinkQuery withOwner(String name) {
    return new LinkQuery(
        q, tag, domain, name, externalId, state, createdFrom, createdTo, deleted, timeZone);
  }

  public LinkQuery withTags(List<String> tags) {
    return new LinkQuery(
        q, tags, domain, owner, externalId, state, createdFrom, createdTo, deleted, timeZone);
  }

  /** Whether it leaves out any link that a list with no filter shows. */
  public boolean narrows() {
    return Boolean.TRUE.equals(deleted)
        || Stream.of(q, tag, domain, owner, externalId, state, createdFrom, createdTo)
            .anyMatch(Objects::nonNull);
  }

  private static @Nullable String given(@Nullable String text) {
    return text == null || text.isBlank() ? null : text;
  }
}
