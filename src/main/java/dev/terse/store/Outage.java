package dev.terse.store;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.core.NestedExceptionUtils;

/**
 * Whether a dependency answers. An outage is logged once, however many requests notice it, and
 * however it comes and goes.
 */
public final class Outage implements HealthIndicator {
  private static final Logger log = LoggerFactory.getLogger(Outage.class);

  private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final String dependency;
  private final AtomicBoolean ongoing = new AtomicBoolean();
  private final AtomicBoolean logged = new AtomicBoolean();
  private volatile long failedAt;

  Outage(String dependency, MeterRegistry meters) {
    this.dependency = dependency;
    Gauge.builder("terse.dependency.up", ongoing, away -> away.get() ? 0 : 1)
        .tag("dependency", dependency.toLowerCase(Locale.ROOT))
        .register(meters);
  }

  /**
   * Whether a failure means that PostgreSQL is away or overloaded, so that trying later may work.
   */
  public static boolean explains(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        // Connection, resources, operator's intervention, a standby that is not yet promoted, a
        // stalled transaction, or a lock that was held too long.
        // The pool's own errors, a time-out or a closed connection, have no state.
        String state = sql.getSQLState();
        if (state == null || state.matches("(08|53|57).*|25006|25P03|55P03")) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean ongoing() {
    return ongoing.get();
  }

  void begin(Throwable cause) {
    failedAt = System.nanoTime();
    ongoing.set(true);
    if (logged.compareAndSet(false, true)) {
      log.warn(
          "{} is away: {}",
          dependency,
          NestedExceptionUtils.getMostSpecificCause(cause).toString());
    }
  }

  /** To be called after every check that passes. */
  void end() {
    ongoing.set(false);
    if (System.nanoTime() - failedAt > STEADY_NANOS && logged.compareAndSet(true, false)) {
      log.info("{} is back", dependency);
    }
  }

  @Override
  public Health health() {
    return (ongoing() ? Health.down() : Health.up()).build();
  }
}
