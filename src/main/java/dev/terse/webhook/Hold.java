package dev.terse.webhook;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import org.eclipse.jetty.http.HttpDateTime;
import org.jspecify.annotations.Nullable;

/** A time during which a receiver gets no request, because it has asked for that. */
@Schema(
    name = "WebhookHold",
    requiredProperties = {"status", "until"})
public record Hold(
    @Schema(description = "The HTTP status that the receiver answered.") int status,
    Instant until) {
  private static final Duration LONGEST = Duration.ofHours(1);

  /** Reads a failed answer. 410 says that the receiver is gone, so it gets the longest wait. */
  static @Nullable Hold of(int status, @Nullable String retryAfter, Instant now) {
    Instant latest = now.plus(LONGEST);
    Instant asked = status == 410 ? latest : retryAfter == null ? now : read(retryAfter, now);
    return asked.isAfter(now) ? new Hold(status, asked.isAfter(latest) ? latest : asked) : null;
  }

  /** The header holds seconds or a date. Any other text counts as a time in the past. */
  private static Instant read(String retryAfter, Instant now) {
    return retryAfter.matches("\\d+(\\.\\d+)?")
        ? now.plusSeconds((int) Math.ceil(Double.parseDouble(retryAfter)))
        : Instant.ofEpochMilli(HttpDateTime.parseToEpoch(retryAfter));
  }
}
