package dev.terse.transfer;

import dev.terse.code.ShortCode;
import org.jspecify.annotations.Nullable;

/**
 * What became of one row of a file.
 *
 * @param code null if it has none, or none yet
 */
record Result(long line, Kind kind, int domainId, @Nullable String code, @Nullable String detail) {
  static final String UNKNOWN =
      "The import stopped early, so this row's result is not known. Run the file again.";

  enum Kind {
    IMPORTED,
    SKIPPED,
    REJECTED,
    UPDATED
  }

  static Result rejected(long line, @Nullable String detail) {
    return new Result(line, Kind.REJECTED, 0, null, detail);
  }

  @Nullable ShortCode shortCode() {
    return code == null ? null : new ShortCode(domainId, code);
  }

  ShortCode.@Nullable Key key() {
    return code == null ? null : new ShortCode(domainId, code).exactKey();
  }
}
