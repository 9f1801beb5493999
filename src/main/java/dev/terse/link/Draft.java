package dev.terse.link;

import dev.terse.store.Digest;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A link that has passed every check and is not yet stored.
 *
 * @param code the chosen code, or null to draw one
 * @param reusable whether an existing link may stand in for it, and it for later ones
 */
public record Draft(
    int domainId,
    String url,
    @Nullable String code,
    boolean secret,
    boolean reusable,
    Options options,
    String owner,
    String createdBy,
    Instant createdAt) {

  /** The same for all plain links that one owner makes to one URL on one domain. */
  public @Nullable UUID reuseKey() {
    return reusable ? Digest.shortened(domainId + " " + owner + "\n" + url) : null;
  }
}
