package dev.terse.access;

import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whoever made a request.
 *
 * @param key null if they showed none
 * @param granted what they may do without a key
 */
public record Caller(@Nullable Key key, Set<Permission> granted) {
  /** All callers without a key count as this one owner. */
  private static final String KEYLESS = "anonymous";

  public static Caller with(Key key) {
    return new Caller(key, Set.of());
  }

  public boolean can(Permission permission) {
    return granted.contains(permission) || (key != null && key.role().has(permission));
  }

  public String name() {
    return key == null ? KEYLESS : key.name();
  }

  public String owner() {
    return key == null ? KEYLESS : key.owner();
  }

  /** Whether other owners' links are within reach. */
  public boolean seesAllOwners() {
    return key != null && (key.role() == Role.ADMIN || key.role() == Role.VIEWER);
  }

  /** Whether the destination of a link with a password or a visit limit may be shown. */
  public boolean seesProtectedDestinations() {
    return can(Permission.CREATE);
  }

  /** Throws unless the caller has this permission. */
  public void need(Permission permission, String action) {
    if (!can(permission)) {
      throw refusal(action);
    }
  }

  Problem refusal(String action) {
    return key == null
        ? new Problem(
            ProblemType.KEY_REQUIRED,
            action
                + " needs a key, sent as \"Authorization: Bearer <key>\". Terse shows an admin key"
                + " at its first start, or takes one from TERSE_ADMIN_KEY, and an admin can make"
                + " more.")
        : new Problem(
            ProblemType.FORBIDDEN,
            action + " is not allowed for a key with the role " + key.role().label() + ".");
  }
}
