package dev.terse.platform.http;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whose page a visitor sees.
 *
 * @param logo the path of the picture beside the name, below the base URL
 * @param contact an e-mail address or an https URL
 */
public record Face(String name, @Nullable String logo, @Nullable String contact) {
  public static final Face TERSE = new Face("Terse", "/app/assets/icon.svg", null);

  /** The picture in the browser's tab. */
  public String icon() {
    return requireNonNullElse(logo, "/app/assets/link.svg");
  }

  public boolean hasOwnLogo() {
    return logo != null && !equals(TERSE);
  }

  /** Stands in for a missing logo. */
  public String initial() {
    return Input.cut(name, 1).toUpperCase(Locale.ROOT);
  }

  public @Nullable String contactUrl() {
    return contact == null || contact.startsWith("https://") ? contact : "mailto:" + contact;
  }

  public @Nullable String contactText() {
    return contact == null ? null : contact.replaceFirst("^https://(.*?)/?$", "$1");
  }
}
