package dev.terse.store;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.Closeable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells every node what the others changed, through PostgreSQL alone.
 *
 * <p>Positions come from one row, locked until the commit, and not from a sequence, whose numbers
 * commit out of order. So a reader that has seen a position has seen all before it. Only edits take
 * that lock; new links and clicks never do.
 */
@Component
@DependsOnDatabaseInitialization
public final class ChangeLog implements Closeable {
  private static final long CURRENT_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);
  private static final int MOST_AT_ONCE = 20_000;

  private final JdbcTemplate transactional;
  private final JdbcTemplate quick;

  /** Outside every pool, since a pool may be busy, and is slow to reconnect after an outage. */
  private final SingleConnectionDataSource connection;

  private final Outage outage;
  private final List<Follower> followers = new CopyOnWriteArrayList<>();
  private volatile long position;
  private volatile long readAt = System.nanoTime() - CURRENT_NANOS;

  ChangeLog(
      JdbcTemplate sql,
      QuickConnections connections,
      JdbcConnectionDetails database,
      MeterRegistry meters,
      HealthContributorRegistry health) {
    transactional = sql;
    quick = connections.sql();
    outage = new Outage("PostgreSQL", meters);
    health.registerContributor("db", outage);
    connection = new SingleConnectionDataSource(database.getJdbcUrl(), true);
    connection.setConnectionProperties(StoreConfiguration.impatient(database));
  }

  public void follow(Follower follower) {
    followers.add(follower);
  }

  /** Keeps a small table in memory: runs {@code load} now, and after each change to the topic. */
  public void mirror(Change.Topic topic, Consumer<JdbcTemplate> load) {
    // One at a time, so that an older reading cannot replace a newer one.
    Runnable reload =
        () -> {
          synchronized (load) {
            load.accept(quick);
          }
        };
    follow(
        new Follower() {
          @Override
          public void changed(Change change) {
            if (change.topic() == topic) {
              reload.run();
            }
          }

          @Override
          public void lostPlace(long position) {
            reload.run();
          }
        });
    reload.run();
  }

  /**
   * Adds a change to the current transaction. Call it last, since other edits wait from here until
   * the commit. This node takes the change in before the transaction returns.
   */
  public void record(Change.Topic topic, String subject) {
    long at =
        requireNonNull(
            transactional.queryForObject(
                """
                with clock as (update change_clock set position = position + 1 returning position)
                insert into change (position, topic, subject) select position, ?, ? from clock
                returning position
                """,
                Long.class,
                topic.name(),
                subject));
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            followers.forEach(follower -> follower.changed(new Change(at, topic, subject)));
          }
        });
  }

  /** Every change up to here has been passed to the followers. */
  public long position() {
    return position;
  }

  /** Whether the log was read so recently that no change older than 2 seconds can be unknown. */
  public boolean isCurrent() {
    return System.nanoTime() - readAt < CURRENT_NANOS;
  }

  public boolean databaseIsAway() {
    return outage.ongoing();
  }

  /** Runs recurring work that needs PostgreSQL, and that can wait while it is away. */
  public void whileDatabaseAnswers(Runnable work) {
    try {
      if (!databaseIsAway()) {
        work.run();
      }
    } catch (RuntimeException failure) {
      if (!Outage.explains(failure)) {
        throw failure;
      }
    }
  }

  @Scheduled(fixedDelay = 250)
  @EventListener(ContextRefreshedEvent.class)
  @Order(Ordered.HIGHEST_PRECEDENCE)
  synchronized void read() {
    long started = System.nanoTime();
    try {
      JdbcTemplate sql = new JdbcTemplate(connection);
      long latest =
          requireNonNull(sql.queryForObject("select position from change_clock", Long.class));
      if (latest != position) {
        catchUp(sql, latest);
      }
      readAt = started;
      outage.end();
    } catch (DataAccessException failure) {
      outage.begin(failure);
      connection.resetConnection();
    }
  }

  private void catchUp(JdbcTemplate sql, long latest) {
    List<Change> changes =
        sql.query(
            "select position, topic, subject from change where position > ? and position <= ? order"
                + " by 1",
            (row, n) ->
                new Change(row.getLong(1), Change.Topic.named(row.getString(2)), row.getString(3)),
            Math.max(position, latest - MOST_AT_ONCE),
            latest);
    long knownFrom = latest - changes.size();
    // Either older entries are gone, or the database itself has gone back in time.
    if (knownFrom != position) {
      followers.forEach(follower -> follower.lostPlace(knownFrom));
    }
    Set<Change.Topic> reloaded = EnumSet.noneOf(Change.Topic.class);
    for (Change change : changes) {
      if (change.topic() == Change.Topic.LINK || reloaded.add(change.topic())) {
        followers.forEach(follower -> follower.changed(change));
      }
    }
    position = latest;
  }

  @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.HOURS)
  void prune() {
    whileDatabaseAnswers(
        () ->
            transactional.update(
                "delete from change where position <= (select position from change_clock) - ?",
                MOST_AT_ONCE));
  }

  @Override
  public void close() {
    connection.close();
  }
}
