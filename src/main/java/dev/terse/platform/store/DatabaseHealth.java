package dev.terse.platform.store;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.Closeable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Knows whether PostgreSQL is reachable, so that requests and background work need not wait to find
 * out.
 */
@Component
public final class DatabaseHealth implements Closeable {
  /**
   * This connection is in no pool, because a pool may be busy, and is slow to reconnect after an
   * outage.
   */
  private final SingleConnectionDataSource connection;

  private final Outage outage;
  private final DatabaseWrites writes;
  private final Pools pools;
  private final JdbcTemplate pooled;

  DatabaseHealth(
      DatabaseServer server,
      DatabaseWrites writes,
      Pools pools,
      JdbcTemplate pooled,
      MeterRegistry meters,
      HealthContributorRegistry health) {
    this.writes = writes;
    this.pools = pools;
    this.pooled = pooled;
    outage = new Outage("PostgreSQL", meters);
    // A router sends creations only to cells whose "db" is up, so refused writes count here too.
    health.registerContributor(
        "db",
        (HealthIndicator) () -> writes.areRefused() ? Health.down().build() : outage.health());
    connection = new SingleConnectionDataSource(server.url(), true);
    connection.setConnectionProperties(server.impatient());
  }

  /** Runs a read, and runs it once more if its connection turns out to have been cut. */
  public static <T extends @Nullable Object> T retryIfCut(Supplier<T> read) {
    try {
      return read.get();
    } catch (DataAccessException failure) {
      if (!DatabaseFault.wasCut(failure)) {
        throw failure;
      }
      return read.get();
    }
  }

  public boolean isDown() {
    return outage.ongoing();
  }

  /**
   * Runs recurring work that needs PostgreSQL. During an outage the work is skipped, with no error.
   */
  public void whileUp(Runnable work) {
    try {
      if (!isDown()) {
        work.run();
      }
    } catch (RuntimeException failure) {
      if (!DatabaseFault.explains(failure)) {
        throw failure;
      }
    }
  }

  /**
   * Runs a frequent query as the health check. Its failure begins an outage, and its success ends
   * one.
   */
  void probe(Consumer<JdbcTemplate> query) {
    try {
      retryIfCut(() -> ask(query));
      outage.end();
    } catch (DataAccessException failure) {
      outage.begin(failure);
    }
  }

  private boolean ask(Consumer<JdbcTemplate> query) {
    try {
      query.accept(new JdbcTemplate(connection));
      return true;
    } catch (DataAccessException failure) {
      connection.resetConnection();
      if (DatabaseFault.wasCut(failure)) {
        pools.renew();
      }
      throw failure;
    }
  }

  @Scheduled(fixedDelay = 1000)
  void recheckWrites() {
    boolean refused = writes.areRefused();
    whileUp(() -> writes.recheck(pooled));
    if (refused) {
      // A session that began while the database was read-only may stay read-only.
      pools.renew();
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
