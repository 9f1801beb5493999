package dev.terse.webhook;

import static java.util.Objects.requireNonNull;

import dev.terse.platform.store.DatabaseHealth;
import dev.terse.platform.store.Times;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Keeps each webhook's backlog within its limit, and reports backlogs and attempts as metrics. */
@Component
final class Backlog {
  /** An import of a million links fits. */
  static final int LIMIT = 1_000_000;

  /** A request counts only this many events of a webhook. */
  private static final int COUNTED_AT_ONCE = 10_000;

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final Logger log = LoggerFactory.getLogger(Backlog.class);

  private final JdbcTemplate sql;
  private final DatabaseHealth database;
  private final Receivers receivers;
  private final Outbox outbox;
  private final Clock clock;
  private final Counter delivered;
  private final Counter failed;
  private final Counter givenUp;
  private volatile List<Size> sizes = List.of();
  private long due = System.nanoTime();

  private record Size(UUID webhook, long events, Duration lag) {}

  Backlog(
      JdbcTemplate sql,
      DatabaseHealth database,
      Receivers receivers,
      Outbox outbox,
      Clock clock,
      MeterRegistry meters) {
    this.sql = sql;
    this.database = database;
    this.receivers = receivers;
    this.outbox = outbox;
    this.clock = clock;
    delivered = meters.counter("terse.webhook.attempts", "result", "delivered");
    failed = meters.counter("terse.webhook.attempts", "result", "failed");
    givenUp =
        Counter.builder("terse.webhook.given.up")
            .description("Events that will never be delivered")
            .register(meters);
    Gauge.builder("terse.webhook.backlog", () -> sizes.stream().mapToLong(Size::events).sum())
        .description("Events that wait for delivery")
        .register(meters);
    Gauge.builder(
            "terse.webhook.lag.seconds",
            () -> sizes.stream().mapToLong(size -> size.lag().toSeconds()).max().orElse(0))
        .description("The age of the oldest waiting event")
        .register(meters);
  }

  void count(Attempt attempt) {
    (attempt.ended(Attempt.DELIVERED) ? delivered : failed).increment();
    if (attempt.ended(Attempt.GIVEN_UP)) {
      givenUp.increment();
    }
  }

  /**
   * Each webhook's number of waiting events. For a long backlog, it is the result of the latest
   * check.
   */
  Map<UUID, Long> waiting() {
    Map<UUID, Long> waiting = new HashMap<>();
    // The order makes PostgreSQL use the index, and not search the events of other webhooks.
    sql.query(
        """
        select id, (select count(*) from (select from webhook_event where webhook_id = w.id order by due_at limit ?) first)
        from webhook w
        """,
        row -> {
          waiting.put(row.getObject(1, UUID.class), row.getLong(2));
        },
        COUNTED_AT_ONCE);
    for (Size size : sizes) {
      waiting.computeIfPresent(
          size.webhook(),
          (id, counted) -> counted < COUNTED_AT_ONCE ? counted : Math.max(counted, size.events()));
    }
    return waiting;
  }

  /** A check reads every event, so after a slow one the next waits. */
  @Scheduled(fixedDelay = 10, timeUnit = TimeUnit.SECONDS)
  void checkWhenDue() {
    long started = System.nanoTime();
    if (started - due >= 0) {
      database.whileUp(() -> check(LIMIT));
      due = started + Math.min(LONGEST_PAUSE_NANOS, 10 * (System.nanoTime() - started));
    }
  }

  synchronized void check(int limit) {
    sizes =
        sql.query(
            "select webhook_id, count(*), min(created_at) as oldest from webhook_event group by 1",
            (row, n) ->
                new Size(
                    row.getObject(1, UUID.class),
                    row.getLong(2),
                    Duration.between(requireNonNull(Times.read(row, "oldest")), clock.instant())));
    for (Size size : sizes) {
      if (receivers.all().stream().noneMatch(webhook -> webhook.id().equals(size.webhook()))) {
        boolean more = true;
        while (more) {
          more = outbox.dropIfRemoved(size.webhook());
        }
      } else if (size.events() > limit) {
        int dropped = outbox.trim(size.webhook(), limit);
        givenUp.increment(dropped);
        log.warn(
            "The backlog of the webhook {} is full, so its {} oldest events were given up",
            size.webhook(),
            dropped);
      }
    }
  }
}
