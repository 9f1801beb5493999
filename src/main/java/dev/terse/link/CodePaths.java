package dev.terse.link;

import dev.terse.code.ShortCode;
import dev.terse.platform.store.ChangeLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Keeps the index of codes that lie under each other, such as docs and docs/login, and its lock. It
 * tells the caches when a code appears under one that forwards paths.
 */
@Component
public record CodePaths(JdbcTemplate sql, ChangeLog changes) {
  /** The key of the path lock. Nodes of every release use it, so it never changes. */
  private static final String LOCK = "'link_path'::regclass::oid::bigint";

  /** The leading codes of a/b/c are a and a/b. */
  private static final String FORWARDERS_ABOVE =
      """
      select distinct forwarder
      from unnest(?::integer[], ?::text[]) u (domain, path), string_to_array(path, '/') segments,
        generate_series(1, cardinality(segments) - 1) depth,
        lateral (
          select (select domain_id || '/' || code from link where id = link_id and forward_path) as forwarder
          from link_path where folded = array_to_string(segments[1:depth], '/') and domain_id = domain offset 0) found
      where forwarder is not null
      """;

  /** Another transaction has the path lock. {@link LinkTransactions} catches this, and waits. */
  static final class LockBusy extends RuntimeException {}

  /**
   * Notes the codes of links that have been stored, have a new code, or have started or stopped
   * forwarding.
   */
  public void index(Collection<Link> links) {
    List<Object[]> rows = new ArrayList<>();
    List<ShortCode> slashed = new ArrayList<>();
    for (Link link : links) {
      for (Code code : link.codes()) {
        if (code.shortCode().hasSlash()) {
          slashed.add(code.shortCode());
        }
        if (code.shortCode().hasSlash() || link.settings().forwardPath()) {
          String folded = ShortCode.fold(code.text());
          rows.add(
              new Object[] {link.id(), code.domainId(), code.ignoreCase(), folded, code.text()});
        }
      }
    }
    if (rows.isEmpty()) {
      return;
    }
    lock();
    sql.batchUpdate("insert into link_path values (?, ?, ?, ?, ?) on conflict do nothing", rows);
    List<String> forwarders =
        slashed.isEmpty()
            ? List.of()
            : sql.query(
                FORWARDERS_ABOVE,
                (row, n) -> row.getString(1),
                slashed.stream().mapToInt(ShortCode::domainId).toArray(),
                slashed.stream().map(code -> ShortCode.fold(code.text())).toArray(String[]::new));
    if (!forwarders.isEmpty()) {
      changes.record(ChangeLog.Topic.LINK, forwarders);
    }
  }

  /** Waits for the path lock. The transaction must not hold any other lock yet. */
  void awaitLock() {
    sql.execute("select pg_advisory_xact_lock(" + LOCK + ")");
  }

  /**
   * Takes the path lock if it is free. It also turns off JIT, because PostgreSQL overestimates
   * these queries and would spend longer compiling them than running them.
   */
  void lock() {
    String query = "select pg_try_advisory_xact_lock(" + LOCK + "), set_config('jit', 'off', true)";
    if (!sql.query(query, (row, n) -> row.getBoolean(1)).get(0)) {
      throw new LockBusy();
    }
  }
}
