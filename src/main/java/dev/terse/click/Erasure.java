package dev.terse.click;

import dev.terse.link.ClickTotals;
import dev.terse.link.LinkEvent;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** Removes an erased link's clicks, also from the rows that add up many links. */
@Component
record Erasure(JdbcTemplate sql, Ageing ageing, Sums sums, ClickTotals totals) {
  /** A row's details may have 27 kB. */
  private static final int ROWS_AT_ONCE = 100;

  /**
   * Runs in the erasing transaction. Clicks still on their way are dropped when they are folded. It
   * runs first, so that no fold is under way when the other listeners remove their traces of the
   * link.
   */
  @Order(0)
  @EventListener
  void erase(LinkEvent.Changed event) {
    if (event.action() != LinkEvent.Action.ERASED) {
      return;
    }
    long linkId = event.link().id();
    RollUpLock.take(sql);
    List<Long> containing = sums.containing(event.link());
    // After this, each of the link's rows is in the same table as the sums that include it.
    ageing.catchUp(Stream.concat(containing.stream(), Stream.of(linkId)).toList());
    subtract(
        "click_quarter",
        "clicks = total.clicks - own.clicks, bots = total.bots - own.bots",
        linkId,
        containing);
    subtract(
        "click_day",
        """
        (quarters, clicks, bots) = (
          select array_agg(q), array_agg(c), array_agg(b) from (
            select q, sum(c) as c, sum(b) as b from (
              select * from unnest(total.quarters, total.clicks, total.bots) u (q, c, b)
              union all select q, -c, -b from unnest(own.quarters, own.clicks, own.bots) u (q, c, b)) signed
            group by q) rest)
        """,
        linkId,
        containing);
    totals.remove(linkId);
  }

  private void subtract(String table, String counts, long linkId, List<Long> containing) {
    String pairs = "total.link_id = ? and own.link_id = ? and own.start = total.start";
    String next = "select start from %s where link_id = ? limit ?".formatted(table);
    String read =
        """
        select total.details, own.details, own.start, total.link_id from %1$s total, %1$s own where %2$s and own.start = any (?::timestamptz[])
        """
            .formatted(table, pairs);
    String update =
        "update %1$s total set %2$s, details = ?::json from %1$s own where %3$s and own.start = ?"
            .formatted(table, counts, pairs);
    String delete =
        "delete from " + table + " where link_id = ? and start = any (?::timestamptz[])";
    RowMapper<Object[]> remainder =
        (row, n) -> {
          Breakdown rest = Breakdown.of(row.getString(1));
          rest.subtract(Breakdown.of(row.getString(2)));
          return new Object[] {
            rest.toJson(), row.getLong(4), linkId, row.getObject(3, OffsetDateTime.class)
          };
        };
    List<OffsetDateTime> starts;
    do {
      starts = sql.queryForList(next, OffsetDateTime.class, linkId, ROWS_AT_ONCE);
      Object page = starts.stream().map(String::valueOf).toArray(String[]::new);
      containing.forEach(
          sum -> sql.batchUpdate(update, sql.query(read, remainder, sum, linkId, page)));
      sql.update(delete, linkId, page);
    } while (!starts.isEmpty());
  }
}
