package dev.terse.platform.store;

import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Knows whether PostgreSQL refuses writes, because its disk is full or it is read-only. Reads go on
 * meanwhile.
 */
@Component
public final class DatabaseWrites {
  /** A small write can succeed on a full disk, so the check needs about a megabyte of new space. */
  private static final String CHECK =
      "create temporary table write_check on commit drop as select generate_series(1, 30000)";

  private final Outage outage;

  DatabaseWrites(MeterRegistry meters, HealthContributorRegistry health) {
    outage =
        new Outage(
            "postgresql-writes",
            "PostgreSQL refuses writes",
            "PostgreSQL takes writes again",
            meters);
    health.registerContributor("writes", outage);
  }

  boolean areRefused() {
    return outage.ongoing();
  }

  void refused(Throwable cause) {
    outage.begin(cause);
  }

  /** Tries a write if the last one was refused. While all is well, this writes nothing. */
  void recheck(JdbcTemplate sql) {
    try {
      if (outage.ongoing()) {
        sql.execute(CHECK);
      }
    } catch (DataAccessException failure) {
      // Any other failure, such as a lack of permission for the check, says nothing about writes.
      if (DatabaseFault.explains(failure)) {
        return;
      }
    }
    outage.end();
  }
}
