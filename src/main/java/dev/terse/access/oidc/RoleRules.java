package dev.terse.access.oidc;

import dev.terse.access.Role;
import dev.terse.platform.configuration.WrongSetting;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of {@code TERSE_OIDC_ROLES}, which give a person their role. The first match wins.
 */
record RoleRules(List<Entry> entries) {
  /** A group, an address, or a domain with an at sign before it. */
  record Entry(String who, Role role) {
    boolean matches(Collection<String> groups, @Nullable String email) {
      if (!who.contains("@")) {
        return groups.contains(who);
      }
      // Only ASCII letters are folded. Otherwise the Kelvin sign in an address would pass for a K.
      return email != null
          && Pattern.compile(
                  (who.startsWith("@") ? "[^@]+" : "") + Pattern.quote(who),
                  Pattern.CASE_INSENSITIVE)
              .matcher(email)
              .matches();
    }
  }

  static RoleRules parse(List<String> entries) {
    return new RoleRules(
        entries.stream().filter(entry -> !entry.isBlank()).map(RoleRules::entry).toList());
  }

  private static Entry entry(String text) {
    int equals = text.lastIndexOf('=');
    String who = text.substring(0, Math.max(0, equals)).strip();
    List<String> labels = Stream.of(Role.values()).map(Role::label).toList();
    String role = text.substring(equals + 1).strip().toLowerCase(Locale.ROOT);
    if (!labels.contains(role) || who.isEmpty() || who.endsWith("@")) {
      String cause =
          "has the entry \"%s\", but each needs a group, an address or an @domain, then = and one"
              + " of %s";
      throw new WrongSetting(
          "TERSE_OIDC_ROLES", cause.formatted(text.strip(), String.join(", ", labels)));
    }
    return new Entry(who, Role.valueOf(role.toUpperCase(Locale.ROOT)));
  }

  @Nullable Role roleOf(Collection<String> groups, @Nullable String email) {
    return entries.stream()
        .filter(entry -> entry.matches(groups, email))
        .map(Entry::role)
        .findFirst()
        .orElse(null);
  }
}
