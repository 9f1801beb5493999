package dev.terse.cli.check;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * What a check found out about one destination.
 *
 * @param detail says it in words, as one line of printable ASCII, whatever a site has sent
 * @param movedTo the new address, if the destination has moved for good
 */
record Verdict(Reason reason, String detail, @Nullable String movedTo) {
  private static final int MAX_DETAIL = 400;

  enum Result {
    OK,
    MOVED,
    BROKEN,
    UNSURE,
    SKIPPED
  }

  /** Scripts read these names, so they are stable. */
  enum Reason {
    WORKS(Result.OK),
    PERMANENT_REDIRECT(Result.MOVED),
    NOT_FOUND(Result.BROKEN),
    NO_SUCH_HOST(Result.BROKEN),
    CONNECTION_REFUSED(Result.BROKEN),
    DENIED(Result.UNSURE),
    BUSY(Result.UNSURE),
    OTHER_STATUS(Result.UNSURE),
    NO_ANSWER(Result.UNSURE),
    TLS(Result.UNSURE),
    BAD_REDIRECT(Result.UNSURE),
    BAD_ADDRESS(Result.UNSURE),
    NOT_ASKED(Result.UNSURE),
    OFFLINE(Result.UNSURE),
    NEEDS_PATH(Result.UNSURE),
    NOT_PUBLIC(Result.SKIPPED),
    NOT_WEB(Result.SKIPPED),
    HIDDEN(Result.SKIPPED),
    BLOCKED_HOST(Result.SKIPPED);

    private final Result result;

    Reason(Result result) {
      this.result = result;
    }

    Verdict because(String detail) {
      return new Verdict(this, detail, null);
    }
  }

  Verdict {
    detail = StringUtils.truncate(detail, MAX_DETAIL).replaceAll("[^ -~]", "?");
  }

  Result result() {
    return reason.result;
  }

  /** Whether a machine that is offline could have come to the same verdict of "broken". */
  boolean needsConfirming() {
    return reason == Reason.NO_SUCH_HOST || reason == Reason.CONNECTION_REFUSED;
  }

  /** How a result or a reason is printed, such as no-such-host. */
  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
