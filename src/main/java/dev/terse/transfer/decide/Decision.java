package dev.terse.transfer.decide;

import dev.terse.code.ShortCode;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.Entry;
import org.jspecify.annotations.Nullable;

/** What an import does with one row. */
public sealed interface Decision {
  Entry entry();

  record Create(Entry entry) implements Decision {}

  /** The link exists, and the caller may change it. */
  record Change(Entry entry, Summary link, boolean passwordAgrees) implements Decision {}

  /** The row says where its domain's root leads. */
  record SetRoot(Entry entry, boolean replaces) implements Decision {}

  /**
   * The link is there already. Its code is null if it is drawn for an earlier row, which may not
   * have been stored yet.
   */
  record Skip(Entry entry, @Nullable ShortCode code) implements Decision {}

  record Reject(Entry entry, String cause) implements Decision {
    public Reject(Entry entry, Problem refusal) {
      this(
          entry,
          (entry.code() == null ? "The row" : "The code " + entry.draft().code())
              + " was refused: "
              + refusal.getMessage());
    }
  }

  /** Whether the rows before it must have been stored first. */
  default boolean waitsForEarlierRows() {
    return this instanceof SetRoot
        || (this instanceof Skip skip && skip.code() == null && !entry().isRoot());
  }
}
