package dev.terse.transfer.decide;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The keys that the earlier rows of one file have taken. Only the last batches are kept in memory,
 * since the older ones have been stored. But a dry run stores no links, and an update must not take
 * this file's links for earlier ones. So both note all claims in a scratch table.
 */
public final class FileClaims {
  /** So many batches may be on their way into the database while the next is decided. */
  public static final int UNCOMMITTED_BATCHES = 2;

  private final JdbcTemplate sql;
  private final @Nullable UUID scratch;
  private final Deque<Map<RowKey, Holder>> recent = new ArrayDeque<>();

  FileClaims(JdbcTemplate sql, @Nullable UUID scratch) {
    this.sql = sql;
    this.scratch = scratch;
  }

  /** Adds the earlier rows that hold any of these keys to the stored holders. */
  void addTo(Map<RowKey, Holder> holders, Stream<RowKey> keys) {
    if (scratch != null) {
      Map<UUID, RowKey> wanted =
          keys.distinct().collect(Collectors.toMap(RowKey::digest, key -> key));
      sql.query(
          "select spelling, url from import_claim where job_id = ? and spelling = any (?)",
          (row, n) ->
              holders.merge(
                  wanted.get(row.getObject(1, UUID.class)),
                  new Holder(row.getObject(2, UUID.class), null, null, false),
                  (stored, claim) -> new Holder(claim.url(), stored.code(), null, false)),
          scratch,
          wanted.keySet().toArray(UUID[]::new));
    }
    recent.forEach(claims -> claims.forEach(holders::putIfAbsent));
  }

  void remember(Map<RowKey, Holder> claims) {
    recent.addFirst(claims);
    if (recent.size() > UNCOMMITTED_BATCHES) {
      recent.removeLast();
    }
    if (scratch != null) {
      String insert =
          "insert into import_claim select ?, * from unnest(?::uuid[], ?::uuid[]) on conflict do"
              + " nothing";
      sql.update(
          insert,
          scratch,
          claims.keySet().stream().map(RowKey::digest).toArray(UUID[]::new),
          claims.values().stream().map(Holder::url).toArray(UUID[]::new));
    }
  }

  public void forget() {
    if (scratch != null) {
      sql.update("delete from import_claim where job_id = ?", scratch);
    }
  }
}
