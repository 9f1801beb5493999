package dev.terse.link.settings;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a link starts and stops working, in milliseconds since 1970. */
public record Lifetime(long startsAt, long expiresAt) {
  public static final Lifetime ALWAYS = new Lifetime(0, Long.MAX_VALUE);

  public static Lifetime of(@Nullable Instant start, @Nullable Instant expiry) {
    return new Lifetime(
        start == null ? ALWAYS.startsAt : start.toEpochMilli(),
        expiry == null ? ALWAYS.expiresAt : expiry.toEpochMilli());
  }
}
