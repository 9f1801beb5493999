package dev.terse.link.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.destination.DestinationParser;
import dev.terse.host.DestinationPolicy;
import dev.terse.link.Link;
import dev.terse.link.settings.CheckedPatch;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.link.settings.Rule;
import dev.terse.link.settings.Setting;
import dev.terse.link.settings.Variant;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;

/**
 * What to do to each of many links. The patch comes first, then the tags, and then the replacement.
 *
 * @param deleted true deletes, false restores, and null does neither
 */
public record BulkChange(
    LinkPatch patch,
    List<String> addTags,
    List<String> removeTags,
    @Nullable Boolean deleted,
    @Nullable Replacement replaceInUrl) {
  private static final int MAX_TAGS = 100;
  private static final Map<String, Class<?>> FIELDS = LinkPatch.typesOf(Setting.all());

  static {
    FIELDS.putAll(Json.typesOf(BulkChange.class));
    FIELDS.remove("patch");
  }

  /** Plain text to replace wherever it stands in a link's URLs, as they are stored. */
  @Schema(requiredProperties = {"from", "to"})
  public record Replacement(
      @Schema(example = "https://old.example/") String from,
      @Schema(example = "https://new.example/") String to) {
    private static final int MAX_LENGTH = 8192;

    private void check() {
      Input.line("replaceInUrl.from", from, MAX_LENGTH);
      if (!Input.required("replaceInUrl.to", to).isEmpty()) {
        Input.line("replaceInUrl.to", to, MAX_LENGTH);
      }
    }

    private LinkPatch patchFor(LinkSettings old) {
      long growth =
          (long) (to.length() - from.length())
              * old.urls().stream()
                  .mapToInt(url -> StringUtils.countOccurrencesOf(url, from))
                  .sum();
      if (growth > 2 * DestinationParser.MAX_BYTES) {
        throw Problem.invalid("replaceInUrl", "would make the link's URLs too long");
      }
      UnaryOperator<String> replace = url -> url.replace(from, to);
      LinkPatch patch = new LinkPatch();
      setIfChanged(patch, Setting.URL, old, replace);
      setIfChanged(patch, Setting.EXPIRED_URL, old, replace);
      setIfChanged(patch, Setting.RULES, old, rules -> Rule.withUrls(rules, replace));
      setIfChanged(patch, Setting.SPLIT, old, split -> Variant.withUrls(split, replace));
      return patch;
    }

    private static <T> void setIfChanged(
        LinkPatch patch, Setting<T> setting, LinkSettings old, UnaryOperator<T> change) {
      T value = setting.of(old);
      Optional.ofNullable(value)
          .map(change)
          .filter(changed -> !changed.equals(value))
          .ifPresent(changed -> patch.set(setting, changed));
    }
  }

  public static BulkChange of(LinkPatch patch) {
    return new BulkChange(patch, List.of(), List.of(), null, null);
  }

  @SuppressWarnings("unchecked") // Json.fields reads a list as texts.
  static BulkChange read(JsonNode object) {
    Map<String, @Nullable Object> fields = Json.fields(object, FIELDS);
    return new BulkChange(
        LinkPatch.of(fields),
        requireNonNullElse((List<String>) fields.get("addTags"), List.of()),
        requireNonNullElse((List<String>) fields.get("removeTags"), List.of()),
        (Boolean) fields.get("deleted"),
        (Replacement) fields.get("replaceInUrl"));
  }

  /**
   * The names of what it changes. A report keeps these and no value, which could be a password or
   * be erased later.
   */
  List<String> fields() {
    return Stream.concat(
            patch.named().stream().map(Setting::name),
            Stream.of(
                    addTags.isEmpty() ? null : "addTags",
                    removeTags.isEmpty() ? null : "removeTags",
                    deleted == null ? null : "deleted",
                    replaceInUrl == null ? null : "replaceInUrl")
                .filter(Objects::nonNull))
        .toList();
  }

  /**
   * Refuses what would be wrong for every link, and returns the function that plans the change of
   * one.
   */
  Function<Link, LinkVersion> prepare(Caller caller, DestinationPolicy destinations) {
    if (fields().isEmpty()) {
      throw Problem.invalid("change", "must change something");
    }
    List<String> added = tags("addTags", addTags);
    List<String> removed = tags("removeTags", removeTags);
    if (replaceInUrl != null) {
      replaceInUrl.check();
    }
    CheckedPatch checked = patch.check(destinations);
    if (!checked.applyTo(LinkSettings.ownedBy(caller.owner())).owner().equals(caller.owner())) {
      caller.need(Permission.EDIT_ALL, "Changing owner");
    }
    return link -> {
      LinkSettings settings =
          patch.named().isEmpty() ? link.settings() : checked.applyTo(link.settings());
      if (!added.isEmpty() || !removed.isEmpty()) {
        settings =
            settings.with(
                Setting.TAGS,
                Stream.concat(
                        settings.tags().stream().filter(tag -> !removed.contains(tag)),
                        added.stream())
                    .distinct()
                    .toList());
      }
      if (replaceInUrl != null) {
        settings = replaceInUrl.patchFor(settings).check(destinations).applyTo(settings);
      }
      return new LinkVersion(settings, requireNonNullElse(deleted, link.isDeleted()));
    };
  }

  private static List<String> tags(String field, List<String> tags) {
    return Input.each(field, "item", MAX_TAGS, tags, tag -> Setting.tag("the tag", tag));
  }
}
