package dev.terse.transfer.decide;

import static java.util.Objects.requireNonNull;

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

  /** The row's code is added to a link, which is null if a dry run has not stored it. */
  record AddCode(Entry entry, @Nullable Summary link) implements Decision {}

  /** The row says where its domain's root or its unknown codes lead. */
  record SetFallback(Entry entry, boolean replaces) implements Decision {}

  /** The row leads to a code that no link has, though another such row may yet add it. */
  record Dangle(Entry entry) implements Decision {
    public Reject rejected() {
      return new Reject(
          entry,
          "The destination is the relative path or short link /%s, but no link has exactly that code. If it is a page elsewhere, write its whole URL."
              .formatted(requireNonNull(entry.aliasOf()).text()));
    }
  }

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
    return this instanceof SetFallback
        || (this instanceof Skip skip && skip.code() == null && !entry().isFallback());
  }
}
