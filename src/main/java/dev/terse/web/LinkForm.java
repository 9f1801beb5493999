package dev.terse.web;

import dev.terse.destination.Campaign;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import dev.terse.shorten.ShortenRequest;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/** Reads a link's settings from a {@link Form}, and fills a form with them. */
final class LinkForm {
  /**
   * The password is left out, because a form never shows it. Rules and a split have forms of their
   * own, and only programs set an external ID.
   */
  static final List<Setting<?>> SHOWN =
      Setting.all().stream()
          .filter(
              setting ->
                  setting != Setting.PASSWORD
                      && setting != Setting.EXTERNAL_ID
                      && setting.kind() != Setting.Kind.OBJECTS)
          .toList();

  private LinkForm() {}

  static ShortenRequest toRequest(Form form) {
    LinkPatch patch = new LinkPatch();
    Setting.ofNewLinks().stream()
        .filter(setting -> form.optional(setting.name()) != null)
        .forEach(setting -> patch.set(setting, read(form, setting)));
    patch.set(Setting.URL, Campaign.addTo(form.value("url").strip(), form::optional));
    return new ShortenRequest(
        form.optional("alias"),
        form.flag("secret"),
        form.flag("reuse"),
        form.optional("domain"),
        null,
        patch);
  }

  /** Whether the form for a new link has a value or an error among its options. */
  static boolean hasOptions(Form form) {
    return form.touches("alias", "secret", "domain")
        || Setting.ofNewLinks().stream()
            .anyMatch(setting -> setting != Setting.URL && form.touches(setting.name()));
  }

  /**
   * Takes only what differs from the form as it was served, so that nobody else's edit is undone.
   */
  static LinkPatch toPatch(Form form) {
    LinkPatch patch = new LinkPatch();
    SHOWN.stream()
        .filter(setting -> !form.value(setting.name()).equals(form.value("was." + setting.name())))
        .forEach(setting -> patch.set(setting, read(form, setting)));
    if (!form.value("password").isEmpty() || !form.value("removePassword").isEmpty()) {
      patch.set(Setting.PASSWORD, read(form, Setting.PASSWORD));
    }
    return patch;
  }

  static void fill(Form form, LinkSettings settings) {
    for (Setting<?> setting : SHOWN) {
      Object value = setting.isSetIn(settings) ? setting.of(settings) : null;
      if (value instanceof Instant time) {
        value = LocalDateTime.ofInstant(time, ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
      } else if (value instanceof List<?> list) {
        value = TagText.format(list);
      }
      form.set(setting.name(), value);
      form.set("was." + setting.name(), value);
    }
  }

  /**
   * Fills the form for a new link with another's settings. A password cannot be copied, since only
   * its hash is stored.
   */
  static void copy(Form form, LinkSettings settings) {
    fill(form, settings);
    Stream.of(Setting.RULES, Setting.SPLIT)
        .filter(setting -> setting.isSetIn(settings))
        .forEach(
            setting ->
                form.set(setting.name(), Json.MAPPER.writeValueAsString(setting.of(settings))));
    form.set("reuse", false);
  }

  private static @Nullable Object read(Form form, Setting<?> setting) {
    String name = setting.name();
    if (setting == Setting.PASSWORD) {
      // Spaces around a password are part of it.
      return form.value(name).isEmpty() ? null : form.value(name);
    }
    return switch (setting.kind()) {
      case TEXT -> form.optional(name);
      case TEXTS -> TagText.parse(form.value(name));
      case OBJECTS -> StringNode.valueOf(form.value(name));
      case TIME -> form.time(name);
      case NUMBER -> form.number(name);
      case FLAG -> form.flag(name);
    };
  }
}
