package dev.terse.access.oidc;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Input;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;

/**
 * What the provider says of somebody, in the ID token and the user info together.
 *
 * @param names of all the claims that came
 */
record Claims(
    String subject,
    String name,
    @Nullable String email,
    boolean emailVerified,
    List<String> groups,
    SortedSet<String> names) {
  private static final int MAX_NAME = 100;

  static Claims of(OidcUser user, String groupsClaim) {
    String subject = Input.line("The provider's subject", user.getSubject(), 255);
    String email =
        text(user, "email")
            .map(address -> Input.line("The provider's e-mail address", address, 320))
            .orElse(null);
    String name =
        text(user, "name")
            .or(() -> text(user, "preferred_username"))
            .orElse(requireNonNullElse(email, subject));
    Object groups = user.getClaims().get(groupsClaim);
    return new Claims(
        subject,
        line(name, MAX_NAME),
        email,
        "true".equals(String.valueOf(user.getClaims().get("email_verified"))),
        (groups instanceof Collection<?> many ? many.stream() : Stream.ofNullable(groups))
            .map(String::valueOf)
            .toList(),
        new TreeSet<>(user.getClaims().keySet()));
  }

  private static Optional<String> text(OidcUser user, String claim) {
    return user.getClaims().get(claim) instanceof String value && !value.isBlank()
        ? Optional.of(value)
        : Optional.empty();
  }

  /** Tidies a provider's text that is too long or has control characters, and never refuses it. */
  static String line(String text, int max) {
    return Input.cut(text.replaceAll("[\\p{Cc}\\p{Cs}]", "?").strip(), max);
  }

  /** What an admin needs in order to see why no role matched. */
  String forLog() {
    return line(
        "The subject is %s. The address is %s, and is %s. The claims are %s. The groups are %s."
            .formatted(
                subject,
                requireNonNullElse(email, "missing"),
                emailVerified ? "verified" : "not verified",
                names,
                groups),
        4000);
  }
}
