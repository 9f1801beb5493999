package dev.terse.webhook;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One try to deliver an event. It keeps nothing of the event's data or of the receiver's answer.
 */
@Schema(
    name = "WebhookDelivery",
    requiredProperties = {"id", "type", "at", "attempt", "result", "durationMs"})
public record Attempt(
    @Schema(description = "The event's webhook-id.") UUID id,
    @Schema(example = "link.created") String type,
    Instant at,
    @Schema(description = "1 for an event's first attempt.") int attempt,
    @Schema(allowableValues = {Attempt.DELIVERED, Attempt.RETRYING, Attempt.GIVEN_UP})
        String result,
    @Schema(description = "The receiver's HTTP status, if it answered.") @Nullable Integer status,
    @Schema(description = "Why the attempt failed.") @Nullable String error,
    long durationMs) {
  static final String DELIVERED = "delivered";
  static final String RETRYING = "retrying";
  static final String GIVEN_UP = "given-up";

  /**
   * With the pauses of {@link #retryAt}, the last attempt comes at least 25 hours after the first.
   */
  private static final int MOST = 36;

  static String resultOf(int attempt, boolean delivered) {
    return delivered ? DELIVERED : attempt < MOST ? RETRYING : GIVEN_UP;
  }

  boolean ended(String wanted) {
    return result.equals(wanted);
  }

  /**
   * The pause starts at two seconds, and doubles until it is an hour. Up to a quarter is added at
   * random, so that events which failed together do not all come back together.
   */
  Instant retryAt() {
    long millis = 1000 * Math.min(3600, 1L << attempt);
    return at.plusMillis(millis + ThreadLocalRandom.current().nextLong(millis / 4));
  }
}
