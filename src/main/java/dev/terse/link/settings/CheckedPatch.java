package dev.terse.link.settings;

import dev.terse.host.DestinationPolicy;
import dev.terse.platform.http.Input;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LinkPatch} whose values are valid and in their stored form. It is immutable, and quick
 * to apply.
 */
public final class CheckedPatch {
  private final Map<Setting<?>, @Nullable Object> values = new HashMap<>();
  private final DestinationPolicy destinations;

  CheckedPatch(Map<Setting<?>, @Nullable Object> given, DestinationPolicy destinations) {
    LinkSettings checked = LinkSettings.ownedBy("").with(given);
    given.forEach(
        (setting, value) -> values.put(setting, value == null ? null : setting.of(checked)));
    this.destinations = destinations;
  }

  /** Throws if the values do not go with the link's other settings. */
  public LinkSettings applyTo(LinkSettings old) {
    LinkSettings edited = old.with(values);
    if (edited.forwardPath()
        && !(old.forwardPath() && old.destinations().equals(edited.destinations()))) {
      edited.destinations().all().stream()
          .filter(url -> !url.isEmpty())
          .forEach(url -> destinations.acceptForwarding("forwardPath", url));
    }
    return edited;
  }

  public LinkSettings newLink(String owner) {
    Input.required("url", values.get(Setting.URL));
    return applyTo(LinkSettings.ownedBy(owner));
  }
}
