package dev.terse.platform.store;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.terse.platform.configuration.WrongSetting;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;

/** Makes this node's two pools of connections to PostgreSQL, and sees every failure on them. */
final class Pools implements SQLExceptionOverride {
  /**
   * The first limit frees the locks of a node that is cut off in the middle of a transaction. The
   * second ends a wait for a lock before the driver's time-out, which would look like an outage.
   */
  static final List<String> TIME_LIMITS =
      List.of("idle_in_transaction_session_timeout = '10s'", "lock_timeout = '25s'");

  /**
   * Leaves the search index's pending list to the background merge, unless that falls far behind.
   */
  private static final String PENDING_LIMIT = "gin_pending_list_limit = '32MB'";

  private final DatabaseServer server;
  private final DatabaseWrites writes;
  private final int pooled;
  private final List<HikariDataSource> pools = new CopyOnWriteArrayList<>();

  Pools(DatabaseServer server, DatabaseWrites writes, String connections) {
    int most = connections.matches("\\d{1,4}") ? Integer.parseInt(connections) : 0;
    WrongSetting.unless(
        most >= 6 && most <= 1000, "TERSE_DB_CONNECTIONS", "must be from 6 to 1000");
    this.server = server;
    this.writes = writes;
    // One connection is kept apart, for the health check.
    pooled = most - 1;
  }

  HikariDataSource main() {
    // The application's name is how a restore tells that a node is running.
    Map<String, String> defaults =
        Map.of(
            "ApplicationName",
            "Terse",
            "socketTimeout",
            "30",
            "connectTimeout",
            "2",
            "reWriteBatchedInserts",
            "true");
    HikariDataSource pool = pool("terse", pooled - quickSize(), server.properties(defaults));
    return withSettings(pool, String.join("; set ", TIME_LIMITS) + "; set " + PENDING_LIMIT);
  }

  HikariDataSource quick() {
    return withSettings(pool("quick", quickSize(), server.impatient()), "lock_timeout = '1s'");
  }

  private HikariDataSource withSettings(HikariDataSource pool, String settings) {
    if (!server.isBehindPooler()) {
      pool.setConnectionInitSql("set " + settings);
    }
    return pool;
  }

  private int quickSize() {
    return 2 * pooled / 5;
  }

  private HikariDataSource pool(String name, int size, Properties properties) {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setJdbcUrl(server.url());
    pool.setDataSourceProperties(properties);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(2);
    pool.setConnectionTimeout(2000);
    pool.setValidationTimeout(500);
    pool.setInitializationFailTimeout(-1);
    pool.setExceptionOverride(this);
    pools.add(pool);
    return pool;
  }

  /**
   * Replaces every connection once it is free. Whatever has broken one has usually broken the
   * others.
   */
  void renew() {
    for (HikariDataSource pool : pools) {
      HikariPoolMXBean running = pool.getHikariPoolMXBean();
      if (running != null) {
        running.softEvictConnections();
      }
    }
  }

  @java.lang.Override
  public SQLExceptionOverride.Override adjudicate(SQLException failure) {
    if (DatabaseFault.wasCut(failure)) {
      renew();
    } else if (DatabaseFault.of(failure) == DatabaseFault.REFUSES_WRITES) {
      writes.refused(failure);
    }
    return SQLExceptionOverride.Override.CONTINUE_EVICT;
  }
}
