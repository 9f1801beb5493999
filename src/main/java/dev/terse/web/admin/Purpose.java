package dev.terse.web.admin;

import dev.terse.platform.http.Input;
import dev.terse.web.page.Form;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The starting points for a domain's settings. */
public enum Purpose {
  PUBLIC("globe", "For marketing. Anybody can open its links, and colleagues see them."),
  STAFF("users", "For go-links. Visitors must sign in, and get a directory."),
  PRIVATE(
      "lock", "For links to single customers. Only the owners that you list make and see them.");

  private final String icon;
  private final String description;

  Purpose(String icon, String description) {
    this.icon = icon;
    this.description = description;
  }

  static @Nullable Purpose in(Form form) {
    String given = form.optional("purpose");
    return given == null ? null : Input.choice("purpose", given, Purpose.class);
  }

  /** Sets the fields of a domain's form. */
  void applyTo(Form form) {
    form.set("private", this == PRIVATE ? true : null);
    form.set("limited", this == PRIVATE ? true : null);
    form.set("staffOnly", this == STAFF ? true : null);
  }

  /** Whether a domain's form is at this starting point. */
  public boolean fits(Form form) {
    return form.touches("private") == (this == PRIVATE)
        && form.touches("staffOnly") == (this == STAFF);
  }

  public String value() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String icon() {
    return icon;
  }

  public String description() {
    return description;
  }
}
