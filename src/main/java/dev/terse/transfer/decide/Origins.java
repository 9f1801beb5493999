package dev.terse.transfer.decide;

import dev.terse.link.LinkEvent;
import dev.terse.link.LinkSummaries;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.transfer.file.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Remembers which link an import made for each row that had no code, by the row's {@link
 * Entry#origin}.
 */
@Component
public record Origins(JdbcTemplate sql, LinkSummaries summaries) {
  public Map<UUID, Summary> linksOf(List<Entry> rows) {
    Map<UUID, Long> ids = new HashMap<>();
    if (!rows.isEmpty()) {
      sql.query(
          "select digest, link_id from import_origin where digest = any (?)",
          (row, n) -> ids.put(row.getObject(1, UUID.class), row.getLong(2)),
          (Object) digests(rows));
    }
    return summaries.of(ids);
  }

  /**
   * Returns false if another import has stored one of these origins. If it is storing one now, this
   * waits for its transaction.
   */
  public boolean storeUnlessTaken(List<Entry> rows, List<Long> linkIds) {
    String insert =
        """
        insert into import_origin select * from unnest(?::uuid[], ?::bigint[]) order by 1
        on conflict do nothing
        """;
    return sql.update(insert, digests(rows), linkIds.toArray(Long[]::new)) == rows.size();
  }

  @EventListener
  void forget(LinkEvent.Erased erased) {
    sql.update(
        "delete from import_origin where link_id > 0 and link_id = any (?)", (Object) erased.ids());
  }

  private static UUID[] digests(List<Entry> rows) {
    return rows.stream().map(Entry::origin).toArray(UUID[]::new);
  }
}
