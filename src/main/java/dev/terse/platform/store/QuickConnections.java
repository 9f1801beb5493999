package dev.terse.platform.store;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Connections for the short statements that visits depend on. No slow search or import can take
 * them, and they give up on a silent server after 2 seconds.
 */
@Component
public final class QuickConnections implements AutoCloseable {
  private final HikariDataSource pool;

  QuickConnections(Pools pools) {
    pool = pools.quick();
  }

  /** Never joins a transaction. */
  public JdbcTemplate sql() {
    return new JdbcTemplate(pool);
  }

  @Override
  public void close() {
    pool.close();
  }
}
