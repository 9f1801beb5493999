package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.host.DestinationPolicy;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a row asks of a link that exists already.
 *
 * @param settings the row's values, of which only the stated ones count
 * @param deleted null if the row does not say
 */
public record Update(
    LinkSettings settings,
    List<Setting<?>> stated,
    @Nullable Boolean deleted,
    RowPassword password) {
  /** Whether a link differs from the row in anything but its password. */
  public boolean differsFrom(LinkVersion link) {
    return !changes(link.settings()).isEmpty() || (deleted != null && deleted != link.deleted());
  }

  /** A link that arrived without its password stays disabled while the file still lacks it. */
  private List<Setting<?>> changes(LinkSettings present) {
    boolean stillLost = password.isLost() && RowPassword.UNKNOWN.equals(present.passwordHash());
    return present.differences(settings).stream()
        .filter(setting -> stated.contains(setting) && !(stillLost && setting == Setting.DISABLED))
        .toList();
  }

  /** Returns the version that a link is to have, or throws its problem. */
  public LinkVersion applyTo(
      LinkVersion link, boolean passwordAgrees, DestinationPolicy destinations) {
    if (!passwordAgrees && password.isLost()) {
      throw Problem.invalid(
          "hasPassword", "is true, but the link has no password and the row gives none");
    }
    LinkSettings edited =
        LinkPatch.of(settings, changes(link.settings()))
            .check(destinations)
            .applyTo(link.settings());
    return new LinkVersion(
        passwordAgrees ? edited : edited.with(Setting.PASSWORD, settings.passwordHash()),
        requireNonNullElse(deleted, link.deleted()));
  }
}
