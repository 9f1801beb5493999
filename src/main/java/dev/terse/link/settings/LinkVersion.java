package dev.terse.link.settings;

import dev.terse.host.DestinationPolicy;
import dev.terse.platform.http.Json;
import dev.terse.platform.store.Digest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A link's settings, and whether it is deleted, at one moment. */
public record LinkVersion(LinkSettings settings, boolean deleted) {

  /** Some settings as a JSON object, with the password as its hash and null for what is not set. */
  public String toJson(List<Setting<?>> wanted) {
    ObjectNode object = Json.MAPPER.createObjectNode();
    wanted.forEach(
        setting ->
            object.putPOJO(
                setting.name(), setting.isSetIn(settings) ? setting.of(settings) : null));
    return Json.MAPPER.writeValueAsString(object);
  }

  /** Brings back the settings in {@link #toJson}, with the checks that any edit gets. */
  public static LinkSettings restore(
      LinkSettings settings, String json, DestinationPolicy destinations) {
    Map<String, @Nullable Object> fields =
        Json.fields(Json.MAPPER.readTree(json), LinkPatch.FIELDS);
    boolean password = fields.containsKey(Setting.PASSWORD.name());
    String hash = (String) fields.remove(Setting.PASSWORD.name());
    LinkSettings restored = LinkPatch.of(fields).check(destinations).applyTo(settings);
    return password ? restored.with(Setting.PASSWORD, hash) : restored;
  }

  /** Whether it has the settings in {@link #toJson} already. */
  public boolean has(String json) {
    JsonNode named = Json.MAPPER.readTree(json);
    return named.equals(
        Json.MAPPER.readTree(
            toJson(Setting.all().stream().filter(setting -> named.has(setting.name())).toList())));
  }

  /** It covers only what is set, so a setting that a later release adds does not change it. */
  public UUID digest() {
    return Digest.shortened(
        deleted
            + toJson(Setting.all().stream().filter(setting -> setting.isSetIn(settings)).toList()));
  }
}
