package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.host.DestinationPolicy;
import dev.terse.link.Link;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.link.settings.Passwords;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a row asks of a link that exists already.
 *
 * @param settings the row's values, of which only the stated ones count
 * @param deleted null if the row does not say
 * @param typed the password, if the row has it in plain text
 */
public record Update(
    LinkSettings settings,
    List<Setting<?>> stated,
    @Nullable Boolean deleted,
    @Nullable String typed,
    Password password) {
  /** What the row says about a password. */
  public enum Password {
    UNSTATED,
    NONE,
    GIVEN,
    /** The link had one, which the file does not hold. */
    LOST
  }

  /**
   * Whether a link with this hash has the password that the row asks for. It may be slow, so no
   * link should be locked meanwhile.
   */
  public boolean agreesWith(@Nullable String hash) {
    return switch (password) {
      case UNSTATED -> true;
      case NONE -> hash == null;
      case LOST -> hash != null;
      case GIVEN ->
          hash != null
              && (typed == null
                  ? hash.equals(settings.passwordHash())
                  : Passwords.matches(typed, hash));
    };
  }

  /** Whether a link differs from the row in anything but its password. */
  public boolean differsFrom(Link link) {
    return !changes(link).isEmpty() || (deleted != null && deleted != link.isDeleted());
  }

  /** A link that arrived without its password stays disabled while the file still lacks it. */
  private List<Setting<?>> changes(Link link) {
    boolean stillLost =
        password == Password.LOST
            && RowSettings.UNKNOWN_PASSWORD.equals(link.settings().passwordHash());
    return link.version().differences(new LinkVersion(settings, false)).stream()
        .filter(setting -> stated.contains(setting) && !(stillLost && setting == Setting.DISABLED))
        .toList();
  }

  /** Returns the version that a link is to have, or throws its problem. */
  public LinkVersion applyTo(Link link, boolean passwordAgrees, DestinationPolicy destinations) {
    if (!passwordAgrees && password == Password.LOST) {
      throw Problem.invalid(
          "hasPassword", "is true, but the link has no password and the row gives none");
    }
    LinkSettings edited = link.settings();
    List<Setting<?>> changed = changes(link);
    if (!changed.isEmpty()) {
      edited =
          LinkVersion.restoring(new LinkVersion(settings, false).toJson(changed), destinations)
              .apply(edited);
    }
    return new LinkVersion(
        passwordAgrees ? edited : edited.with(Setting.PASSWORD, settings.passwordHash()),
        requireNonNullElse(deleted, link.isDeleted()));
  }
}
