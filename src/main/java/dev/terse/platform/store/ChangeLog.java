package dev.terse.platform.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Tells every node what the others changed, through PostgreSQL alone.
 *
 * <p>Positions come from one row that stays locked until the commit. A sequence would not do,
 * because its numbers can commit out of order. So a reader that has seen a position has seen all
 * before it. Only edits take that lock; new links and clicks never do.
 */
@Component
public final class ChangeLog {
  private static final long CURRENT_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);
  private static final int MOST_AT_ONCE = 20_000;

  private final JdbcTemplate transactional;
  private final JdbcTemplate quick;
  private final DatabaseHealth database;
  private final TransactionTemplate transaction;
  private final Map<Topic, Runnable> mirrors = new ConcurrentHashMap<>();
  private final List<Follower> followers = new CopyOnWriteArrayList<>();
  private volatile long position;
  private volatile long readAt = System.nanoTime() - CURRENT_NANOS;

  /** The kinds of thing that nodes keep in memory. */
  public enum Topic {
    LINK,
    KEYS,
    DOMAINS,
    BLOCKS,
    WEBHOOKS,
    /**
     * A newer node wrote the entry during an upgrade, about something that this node does not keep.
     */
    UNKNOWN
  }

  /**
   * One entry in the log. It says what to read again, and never holds the new value.
   *
   * @param position its place in the order of commits, with no gaps
   * @param subject which thing changed, where the topic has many
   */
  public record Change(long position, Topic topic, String subject) {}

  /** Something in memory that the log keeps fresh. */
  public interface Follower {
    /** Applies changes. It may get one twice, and gets those of its own node early. */
    void changed(List<Change> changes);

    /** Forgets everything, since changes up to this position may have been missed. */
    void missedChanges(long position);
  }

  ChangeLog(
      JdbcTemplate sql,
      QuickConnections connections,
      DatabaseHealth database,
      TransactionTemplate transaction) {
    this.transaction = transaction;
    transactional = sql;
    quick = connections.sql();
    this.database = database;
  }

  public void follow(Follower follower) {
    followers.add(follower);
  }

  /** Keeps a small table in memory: runs {@code load} now, and after each change to the topic. */
  public void mirror(Topic topic, Consumer<JdbcTemplate> load) {
    // Loads run one at a time, so that an older reading cannot replace a newer one.
    Runnable reload =
        () -> {
          synchronized (load) {
            load.accept(quick);
          }
        };
    mirrors.put(topic, reload);
    reload.run();
  }

  /**
   * Runs a statement on a mirrored table, and logs the change if there is one. Returns whether
   * there is.
   */
  public boolean write(Topic topic, String statement, @Nullable Object... arguments) {
    return transaction.execute(
        status -> {
          boolean changed = transactional.update(statement, arguments) > 0;
          if (changed) {
            record(topic, List.of(""));
          }
          return changed;
        });
  }

  /**
   * Logs changes in the current transaction. They are written last, since other edits wait from
   * then until the commit. This node applies the changes before the transaction returns.
   */
  public void record(Topic topic, List<String> subjects) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          private List<Change> changes = List.of();

          @Override
          public void beforeCommit(boolean readOnly) {
            changes = append(topic, subjects);
          }

          @Override
          public void afterCommit() {
            apply(changes);
          }
        });
  }

  private List<Change> append(Topic topic, List<String> subjects) {
    return transactional.query(
        """
        with clock as (update change_clock set position = position + ? returning position - ? as before)
        insert into change (position, topic, subject)
        select before + n, ?, subject from clock, unnest(?::text[]) with ordinality s (subject, n)
        returning position, topic, subject
        """,
        ChangeLog::change,
        subjects.size(),
        subjects.size(),
        topic.name(),
        subjects.toArray(String[]::new));
  }

  /** Every change up to here has been passed to the followers. */
  public long position() {
    return position;
  }

  /** Whether the log was read so recently that no change older than 2 seconds can be unknown. */
  public boolean isCurrent() {
    return System.nanoTime() - readAt < CURRENT_NANOS;
  }

  @Scheduled(fixedDelay = 250)
  @EventListener(ContextRefreshedEvent.class)
  @Order(Ordered.HIGHEST_PRECEDENCE)
  synchronized void read() {
    long started = System.nanoTime();
    database.probe(
        sql -> {
          long latest =
              requireNonNull(sql.queryForObject("select position from change_clock", Long.class));
          if (latest != position) {
            catchUp(sql, latest);
          }
          readAt = started;
        });
  }

  private void catchUp(JdbcTemplate sql, long latest) {
    List<Change> changes =
        sql.query(
            """
            select position, topic, subject from change where position > ? and position <= ? order by 1
            """,
            ChangeLog::change,
            Math.max(position, latest - MOST_AT_ONCE),
            latest);
    long knownFrom = latest - changes.size();
    // Either older entries are gone, or the database itself has gone back in time.
    if (knownFrom != position) {
      followers.forEach(follower -> follower.missedChanges(knownFrom));
      mirrors.values().forEach(Runnable::run);
    }
    apply(changes);
    position = latest;
  }

  private void apply(List<Change> changes) {
    changes.stream()
        .map(Change::topic)
        .distinct()
        .map(mirrors::get)
        .filter(Objects::nonNull)
        .forEach(Runnable::run);
    followers.forEach(follower -> follower.changed(changes));
  }

  @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.HOURS)
  void prune() {
    String statement =
        "delete from change where position <= (select position from change_clock) - ?";
    database.whileUp(() -> transactional.update(statement, MOST_AT_ONCE));
  }

  private static Change change(ResultSet row, int rowNumber) throws SQLException {
    String name = row.getString("topic");
    Topic topic =
        Stream.of(Topic.values())
            .filter(each -> each.name().equals(name))
            .findAny()
            .orElse(Topic.UNKNOWN);
    return new Change(row.getLong("position"), topic, row.getString("subject"));
  }
}
