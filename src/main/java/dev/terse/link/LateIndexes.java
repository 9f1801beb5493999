package dev.terse.link;

import dev.terse.platform.store.DatabaseHealth;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Builds the indexes that came after the first release. A migration would lock the table of links
 * meanwhile, and this does not.
 */
@Component
@DependsOnDatabaseInitialization
public final class LateIndexes {

  private static final Logger log = LoggerFactory.getLogger(LateIndexes.class);

  /** The one index among them that is unique. */
  static final String EXTERNAL_IDS = "link_external";

  /** These indexes leave out plain links, so they do not slow down making those. */
  private static final Map<String, String> INDEXES =
      new TreeMap<>(
          Map.of(
              "link_disabled",
              "(created_at, id) where disabled and not deleted",
              "link_expiring",
              "(created_at, id, expires_at) where expires_at is not null",
              "link_starting",
              "(created_at, id, starts_at) where starts_at is not null",
              EXTERNAL_IDS,
              "(external_id, owner) where external_id is not null",
              "link_limited",
              "(created_at, id) where max_visits is not null",
              "link_outdated_search",
              "(id) where " + SearchText.OUTDATED));

  private final DataSource pool;
  private final JdbcTemplate sql;
  private volatile Thread builder = new Thread();
  private volatile boolean built;

  LateIndexes(DataSource pool, JdbcTemplate sql) throws InterruptedException {
    this.pool = pool;
    this.sql = sql;
    keepBuilding();
    // A small database has its indexes before its first request.
    builder.join(1000);
  }

  public boolean areBuilt() {
    return built;
  }

  boolean has(String name) {
    return built || !missing().contains(name);
  }

  /** Builds on a thread that does not hold up a stop, since a large table takes minutes. */
  @Scheduled(fixedDelay = 5000, initialDelay = 5000)
  void keepBuilding() {
    if (!built && !builder.isAlive()) {
      Thread next = new Thread(this::build, "late-indexes");
      next.setDaemon(true);
      builder = next;
      next.start();
    }
  }

  private void build() {
    try {
      built = missing().isEmpty() || buildUnlessAnotherNodeDoes();
    } catch (SQLException | RuntimeException failure) {
      if (!DatabaseHealth.explains(failure)) {
        log.warn(
            "An index could not be built, and will be tried again: {}",
            NestedExceptionUtils.getMostSpecificCause(failure).toString());
      }
    }
  }

  /**
   * The lock is held by a transaction on a second connection, because a pooler would not keep a
   * session's lock.
   */
  private boolean buildUnlessAnotherNodeDoes() throws SQLException {
    try (Connection locking = pool.getConnection();
        Connection work = pool.getConnection();
        Statement statements = work.createStatement()) {
      locking.setAutoCommit(false);
      JdbcTemplate lock = new JdbcTemplate(new SingleConnectionDataSource(locking, true));
      lock.execute("set local idle_in_transaction_session_timeout = 0");
      if (!Boolean.TRUE.equals(
          lock.queryForObject(
              "select pg_try_advisory_xact_lock('link'::regclass::oid::bigint)", Boolean.class))) {
        return false;
      }
      // Until its next statement, the transaction would keep a snapshot that the build waits for.
      lock.execute("set local jit = off");
      work.setNetworkTimeout(Runnable::run, 0);
      for (String name : missing()) {
        // A build that was cut off leaves an index that is not valid.
        statements.execute("drop index concurrently if exists " + name);
        statements.execute(
            "create %s index concurrently %s on link %s"
                .formatted(name.equals(EXTERNAL_IDS) ? "unique" : "", name, INDEXES.get(name)));
      }
      return true;
    }
  }

  private List<String> missing() {
    List<String> valid =
        sql.queryForList(
            """
            select indexrelid::regclass::text from pg_index where indrelid = 'link'::regclass and indisvalid
            """,
            String.class);
    return INDEXES.keySet().stream().filter(name -> !valid.contains(name)).toList();
  }
}
