package dev.terse.transfer.decide;

import dev.terse.link.LinkSummaries.Summary;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.file.Entry;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What holds a {@link RowKey}.
 *
 * @param url the destination's digest, or null if the caller may not learn it, not even by guessing
 * @param stored null unless it is a link that existed before this file
 * @param managed whether the caller may change the stored link
 */
record Holder(
    @Nullable UUID url, @Nullable String code, @Nullable Summary stored, boolean managed) {
  /** A link of a private domain, of which the caller learns only that it has the key. */
  static final Holder HIDDEN = new Holder(null, null, null, false);

  /** Only the links of this file have a known destination and are not stored. */
  boolean isEditable() {
    return stored == null ? url != null : managed;
  }

  /** Links that a dry run has not stored can be told apart only by their destinations. */
  boolean isSameLink(Holder other) {
    if (stored != null && other.stored != null) {
      return stored.id() == other.stored.id();
    }
    return url != null && url.equals(other.url);
  }

  static Holder of(Entry row) {
    return new Holder(
        Digest.shortened(row.draft().settings().url()), row.draft().code(), null, false);
  }
}
