package dev.terse.platform.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Builds the indexes that came after the first release. A migration would lock a large table
 * meanwhile, and this does not.
 */
@Component
public final class LateIndexes {

  private static final Logger log = LoggerFactory.getLogger(LateIndexes.class);
  private static final String CHANGING = "_changing_";

  /**
   * An index. It is known by its name, so a changed definition needs a new one.
   *
   * @param definition what follows "on" in its statement
   * @param replaces an index of a migration, which is dropped once this one is built
   */
  public record Index(String name, boolean unique, String definition, @Nullable String replaces) {
    public Index(String name, String definition) {
      this(name, false, definition, null);
    }

    /** An index whose definition follows a setting. It is dropped once no source lists it. */
    public static Index changing(String name, String definition) {
      return new Index(name + CHANGING + Digest.hex(definition).substring(0, 12), definition);
    }
  }

  /** A bean that lists the late indexes on its package's tables, without a query. */
  public interface Source {
    List<Index> lateIndexes();
  }

  private final List<Source> sources;

  private final DataSource pool;
  private final JdbcTemplate sql;
  private volatile Thread builder = new Thread();

  /** The indexes that were wanted when the last build ended. */
  private volatile List<Index> built = List.of();

  LateIndexes(DataSource pool, JdbcTemplate sql, List<Source> sources) throws InterruptedException {
    this.sources = sources;
    this.pool = pool;
    this.sql = sql;
    keepBuilding();
    // A small database has its indexes before its first request.
    builder.join(1000);
  }

  private List<Index> wanted() {
    return sources.stream().flatMap(source -> source.lateIndexes().stream()).toList();
  }

  public boolean areBuilt() {
    return built.equals(wanted());
  }

  public boolean has(Index index) {
    return built.contains(index) || missing(List.of(index)).isEmpty();
  }

  /** Builds on a thread that does not hold up a stop, since a large table takes minutes. */
  @Scheduled(fixedDelay = 5000, initialDelay = 5000)
  void keepBuilding() {
    if (!areBuilt() && !builder.isAlive()) {
      Thread next = new Thread(this::build, "late-indexes");
      next.setDaemon(true);
      builder = next;
      next.start();
    }
  }

  private void build() {
    try {
      List<Index> wanted = wanted();
      if ((missing(wanted).isEmpty() && obsolete(wanted).isEmpty())
          || buildUnlessAnotherNodeDoes(wanted)) {
        built = wanted;
      }
    } catch (SQLException | RuntimeException failure) {
      if (!DatabaseFault.explains(failure)) {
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
  private boolean buildUnlessAnotherNodeDoes(List<Index> wanted) throws SQLException {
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
      for (Index index : missing(wanted)) {
        // A build that was cut off leaves an index that is not valid.
        statements.execute("drop index concurrently if exists " + index.name());
        statements.execute(
            "create %s index concurrently %s on %s"
                .formatted(index.unique() ? "unique" : "", index.name(), index.definition()));
      }
      for (String name : obsolete(wanted)) {
        statements.execute("drop index concurrently if exists " + name);
      }
      return true;
    }
  }

  private List<Index> missing(List<Index> indexes) {
    List<String> valid =
        sql.queryForList(
            "select indexrelid::regclass::text from pg_index where indisvalid", String.class);
    return indexes.stream().filter(index -> !valid.contains(index.name())).toList();
  }

  private List<String> obsolete(List<Index> wanted) {
    return sql.query(
        """
        select indexname from pg_indexes
        where schemaname = current_schema() and (strpos(indexname, ?) > 0 or indexname = any (?)) and indexname <> all (?)
        """,
        (row, n) -> row.getString(1),
        CHANGING,
        wanted.stream().map(Index::replaces).filter(Objects::nonNull).toArray(String[]::new),
        wanted.stream().map(Index::name).toArray(String[]::new));
  }
}
