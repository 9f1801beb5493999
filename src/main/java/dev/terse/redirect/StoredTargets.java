package dev.terse.redirect;

import dev.terse.destination.Destination;
import dev.terse.http.Problem;
import dev.terse.link.Spelling;
import dev.terse.store.ChangeLog;
import dev.terse.store.QuickConnections;
import dev.terse.store.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Targets as PostgreSQL has them. */
@Component
final class StoredTargets {
  private final JdbcTemplate sql;
  private final ChangeLog changes;

  StoredTargets(QuickConnections connections, ChangeLog changes) {
    this.sql = connections.sql();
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

  /**
   * Spends one visit, if one is left and the link is still as the visitor found it. It stops
   * waiting for an edit before the connection gives up, or it would be spent after the visitor had
   * been refused.
   */
  boolean spendVisit(Target target) {
    return sql.update(
            """
            update link set visits = visits + 1
            where id = ? and visits < max_visits and not disabled and not deleted
              and set_config('lock_timeout', '1s', true) is not null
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
}
