package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.http.Json;
import dev.terse.link.LinkView;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Carries a link's fields between a {@link Form} and the JSON that the API takes. */
final class LinkFields {
  static final List<String> EDITABLE =
      List.of(
          "url",
          "title",
          "tags",
          "startsAt",
          "expiresAt",
          "maxVisits",
          "redirectStatus",
          "forwardQuery",
          "disabled",
          "owner");
  private static final List<String> UTM =
      List.of("utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content");

  private LinkFields() {}

  static ObjectNode toCreate(Form form) {
    ObjectNode fields = Json.MAPPER.createObjectNode();
    Stream.of(
            "alias",
            "secret",
            "reuse",
            "domain",
            "title",
            "tags",
            "startsAt",
            "expiresAt",
            "maxVisits",
            "password",
            "redirectStatus",
            "forwardQuery")
        .filter(field -> !form.value(field).isBlank())
        .forEach(field -> copy(form, field, fields));
    return fields.put("url", withCampaign(form));
  }

  /** Only what differs from the form as it was served, so that nobody else's edit is undone. */
  static ObjectNode toPatch(Form form) {
    ObjectNode patch = Json.MAPPER.createObjectNode();
    EDITABLE.stream()
        .filter(field -> !form.value(field).equals(form.value("was." + field)))
        .forEach(field -> copy(form, field, patch));
    if (!form.value("password").isEmpty() || !form.value("removePassword").isEmpty()) {
      copy(form, "password", patch);
    }
    return patch;
  }

  static void fill(Form form, LinkView link) {
    form.set("url", link.url());
    form.set("title", link.title());
    form.set("tags", link.tags() == null ? null : String.join(", ", link.tags()));
    form.set("startsAt", minute(link.startsAt()));
    form.set("expiresAt", minute(link.expiresAt()));
    form.set("maxVisits", link.maxVisits());
    form.set("redirectStatus", link.redirectStatus());
    form.set("forwardQuery", link.forwardQuery());
    form.set("disabled", link.disabled());
    form.set("owner", link.owner());
    EDITABLE.forEach(field -> form.set("was." + field, form.value(field)));
  }

  private static void copy(Form form, String field, ObjectNode to) {
    String value = field.equals("password") ? form.value(field) : form.value(field).strip();
    if (value.isEmpty()) {
      to.putNull(field);
      return;
    }
    switch (field) {
      case "secret", "reuse", "forwardQuery", "disabled" -> to.put(field, value.equals("true"));
      case "startsAt", "expiresAt" -> to.put(field, form.time(field));
      case "tags" ->
          to.set(
              field,
              Json.MAPPER.valueToTree(
                  Stream.of(value.split(",", -1)).filter(tag -> !tag.isBlank()).toList()));
      case "maxVisits", "redirectStatus" ->
          to.set(
              field,
              Json.MAPPER.valueToTree(value.matches("\\d{1,18}") ? Long.valueOf(value) : value));
      default -> to.put(field, value);
    }
  }

  /** Puts the UTM fields in the query, in place of any that it has by the same name. */
  private static String withCampaign(Form form) {
    List<String> given = UTM.stream().filter(name -> form.optional(name) != null).toList();
    String url = form.value("url").strip();
    if (given.isEmpty() || url.isEmpty()) {
      return url;
    }
    String head = url.split("#", 2)[0];
    String[] parts = head.split("\\?", 2);
    Stream<String> kept =
        Stream.of(parts.length == 2 ? parts[1].split("&", -1) : new String[0])
            .filter(
                parameter -> !parameter.isEmpty() && !given.contains(parameter.split("=", 2)[0]));
    Stream<String> added =
        given.stream()
            .map(
                name ->
                    name
                        + "="
                        + URLEncoder.encode(form.value(name).strip(), UTF_8).replace("+", "%20"));
    return Stream.concat(kept, added)
        .collect(Collectors.joining("&", parts[0] + "?", url.substring(head.length())));
  }

  private static @Nullable LocalDateTime minute(@Nullable Instant time) {
    return time == null
        ? null
        : LocalDateTime.ofInstant(time, ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
  }
}
