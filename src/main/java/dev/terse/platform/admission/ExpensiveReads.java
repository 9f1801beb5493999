package dev.terse.platform.admission;

import com.zaxxer.hikari.HikariDataSource;
import dev.terse.platform.http.KeyedPermits;
import dev.terse.platform.http.Permits;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.DatabaseFault;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * Runs the reads whose cost grows with the data. Together they get half of the main pool's
 * connections, so the other half is always there for writes. One owner gets half of that share for
 * each kind of read.
 */
@Component
public final class ExpensiveReads {
  private static final Duration REQUEST_PATIENCE = Duration.ofSeconds(10);

  /** A job or a download that is refused halfway is lost, so it waits out several slow reads. */
  private static final Duration JOB_PATIENCE = Duration.ofMinutes(5);

  /**
   * JDBC would set the isolation for the whole session, which a pooler shares with other clients.
   * The best index depends on the words or the tag, so PostgreSQL must not reuse an earlier plan.
   * Its own time-out ends the query of a node that has died.
   */
  private static final String SETTINGS =
      """
      set transaction isolation level repeatable read, read only;
      set local plan_cache_mode = force_custom_plan; set local jit = off; set local statement_timeout = '25s'
      """;

  /** The time from a request's arrival until all its reads must have ended. */
  volatile Duration deadline = Duration.ofSeconds(25);

  private final JdbcTemplate sql;
  private final PlatformTransactionManager transactions;
  private final Permits share;
  private final KeyedPermits<Client> clients;

  /**
   * Each kind waits in a line of its own, so that an owner's slow statistics do not hold up their
   * lists.
   */
  public enum Kind {
    /** A page of a list, a search, or one link's statistics. */
    LOOKUP,
    /** Statistics, reports and counts over many links. */
    TOTALS,
    /** One step of a download. It has a deadline of its own, as every read of a job has. */
    DOWNLOAD
  }

  private record Client(String owner, Kind kind) {}

  ExpensiveReads(JdbcTemplate sql, PlatformTransactionManager transactions, HikariDataSource pool) {
    this.sql = sql;
    this.transactions = transactions;
    int connections = Math.max(2, pool.getMaximumPoolSize() / 2);
    share = new Permits(connections, REQUEST_PATIENCE);
    clients = new KeyedPermits<>(connections / 2);
  }

  /**
   * Runs queries in one read-only snapshot. The caller must not be in a transaction, because this
   * may wait.
   */
  public <T> T run(String owner, Kind kind, Supplier<T> queries) {
    boolean answersRequest =
        kind != Kind.DOWNLOAD && RequestContextHolder.getRequestAttributes() != null;
    Duration patience =
        answersRequest ? Collections.min(List.of(REQUEST_PATIENCE, timeLeft())) : JOB_PATIENCE;
    try (var unused = take(new Client(owner, kind), patience)) {
      TransactionTemplate transaction = new TransactionTemplate(transactions);
      // Spring gives each statement what is left of this time.
      transaction.setTimeout(
          (int) Math.max(1, (answersRequest ? timeLeft() : deadline).toSeconds()));
      return transaction.execute(
          status -> {
            sql.execute(SETTINGS);
            return queries.get();
          });
    }
  }

  /** For a download that holds a connection of its own from start to end. */
  public Permits.Permit takeForDownload(String owner) {
    return take(new Client(owner, Kind.DOWNLOAD), REQUEST_PATIENCE);
  }

  /** The time until the current request's deadline. Throws a 503 if that has passed. */
  public Duration timeLeft() {
    var request = (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
    long arrived =
        ServletContextRequest.getServletContextRequest(request.getRequest()).getHeadersNanoTime();
    Duration left = deadline.minusNanos(System.nanoTime() - arrived);
    if (left.isNegative()) {
      throw Problem.of(DatabaseFault.TOO_SLOW);
    }
    return left;
  }

  private Permits.Permit take(Client client, Duration patience) {
    long began = System.nanoTime();
    Permits.Permit own = clients.take(client, patience);
    try {
      Permits.Permit shared = share.take(patience.minusNanos(System.nanoTime() - began));
      return () -> {
        shared.close();
        own.close();
      };
    } catch (Problem busy) {
      own.close();
      throw busy;
    }
  }
}
