package dev.terse.link.bulk;

import dev.terse.access.Caller;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Things that go along when all of an owner's links are handed over. Each method runs in a
 * transaction before the edit's first change, and may return a sentence for the edit's report.
 */
public interface OwnerFollower {
  @Nullable String handOver(Caller caller, UUID edit, String from, String to);

  /** Takes back what another edit moved, if it moved anything. */
  @Nullable String undo(Caller caller, UUID edit, UUID undone);
}
