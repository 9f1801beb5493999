package dev.terse.redirect;

import com.zaxxer.hikari.HikariDataSource;
import dev.terse.destination.Destination;
import dev.terse.http.Problem;
import dev.terse.link.Spelling;
import dev.terse.store.ChangeLog;
import dev.terse.store.StoreConfiguration;
import dev.terse.store.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Targets as PostgreSQL has them. */
@Component
@DependsOnDatabaseInitialization
final class StoredTargets implements AutoCloseable {
  /**
   * Visits have connections of their own, which no slow search can take, and which give up soon.
   */
  private final HikariDataSource pool = new HikariDataSource();

  private final JdbcTemplate sql;
  private final ChangeLog changes;

  StoredTargets(JdbcConnectionDetails database, ChangeLog changes) {
    pool.setPoolName("visits");
    pool.setJdbcUrl(database.getJdbcUrl());
    pool.setDataSourceProperties(StoreConfiguration.impatient(database));
    pool.setMaximumPoolSize(8);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(2000);
    pool.setValidationTimeout(500);
    pool.setInitializationFailTimeout(-1);
    this.sql = new JdbcTemplate(pool);
    this.changes = changes;
  }

  /** An exact match wins, then one without trailing punctuation, then one in any letter case. */
  @Nullable Target find(Address address) {
    if (changes.databaseIsAway()) {
      throw Problem.databaseAway();
    }
    String exact = address.spelling();
    String trimmed = Spelling.trim(exact);
    Target target = where("code", exact, address);
    if (target == null && !trimmed.equals(exact)) {
      target = where("code", trimmed, address);
    }
    return target == null ? where("folded", Spelling.fold(trimmed), address) : target;
  }

  /** Spends one visit, if one is left and the link is still as the visitor found it. */
  boolean spendVisit(Target target) {
    return sql.update(
            """
            update link set visits = visits + 1
            where id = ? and visits < max_visits and not disabled and not deleted
            """,
            target.linkId())
        == 1;
  }

  private @Nullable Target where(String column, String value, Address address) {
    List<Target> found =
        sql.query(
            """
                select id, code, url, redirect_status, forward_query, starts_at, expires_at, password_hash,
                  max_visits is not null as limited, disabled or deleted or visits >= max_visits as gone
                from link where domain_id = ? and %s = ?
            """
                .formatted(column),
            (row, n) -> read(row),
            address.domainId(),
            value);
    return found.isEmpty() ? null : found.get(0);
  }

  private static Target read(ResultSet row) throws SQLException {
    boolean gone = row.getBoolean("gone");
    String url = gone ? "" : row.getString("url");
    Instant startsAt = Times.read(row, "starts_at");
    Instant expiresAt = Times.read(row, "expires_at");
    return new Target(
        row.getLong("id"),
        row.getString("code"),
        url,
        Destination.hostNameOf(url),
        row.getInt("redirect_status"),
        row.getBoolean("forward_query"),
        startsAt == null ? 0 : startsAt.toEpochMilli(),
        expiresAt == null ? Long.MAX_VALUE : expiresAt.toEpochMilli(),
        row.getBoolean("limited"),
        gone ? null : row.getString("password_hash"));
  }

  @Override
  public void close() {
    pool.close();
  }
}
