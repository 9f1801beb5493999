package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.http.Json;
import dev.terse.link.Draft;
import dev.terse.link.Link;
import dev.terse.link.Options;
import dev.terse.store.Digest;
import java.util.Arrays;
import java.util.UUID;

/**
 * One link that a row asks for.
 *
 * @param disabled also for a link whose password could not be carried over
 */
record Entry(
    long line,
    Draft draft,
    boolean ignoreCase,
    boolean disabled,
    boolean deleted,
    int visitsSpent,
    long clicks,
    long botClicks) {
  Link link() {
    return new Link(draft, requireNonNull(draft.code()), ignoreCase);
  }

  /**
   * Stands for a row that has no code, by all that it says but for what changes between exports.
   */
  UUID origin() {
    Options options = draft.options();
    return Digest.shortened(
        Json.MAPPER.writeValueAsString(
            Arrays.asList(
                draft.domainId(),
                draft.owner(),
                draft.url(),
                options.title(),
                options.tags(),
                options.startsAt(),
                options.expiresAt(),
                options.maxVisits(),
                options.redirectStatus(),
                options.forwardQuery(),
                disabled,
                // Equal rows with a password or a limit are meant for different people.
                options.protect() ? line : 0)));
  }
}
