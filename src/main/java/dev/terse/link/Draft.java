package dev.terse.link;

import java.time.Instant;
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
    Instant createdAt) {}
