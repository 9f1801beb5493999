package dev.terse.click;

import dev.terse.link.LinkErased;
import dev.terse.store.ChangeLog;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Folds stored batches into one row for each link and quarter of an hour, and into totals. */
@Component
final class RollUps {
  private static final int MAX_BYTES = 4 << 20;
  private static final int SLOTS_AT_ONCE = 500;
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(6);

  private final JdbcTemplate sql;
  private final TransactionTemplate transaction;
  private final ChangeLog changes;
  private final Clicks clicks;
  private long due = System.nanoTime();

  RollUps(JdbcTemplate sql, TransactionTemplate transaction, ChangeLog changes, Clicks clicks) {
    this.sql = sql;
    this.transaction = transaction;
    this.changes = changes;
    this.clicks = clicks;
  }

  /**
   * A fold costs by the link, not by the click, so a busy node folds less often and more at once.
   */
  @Scheduled(fixedDelay = 500)
  void foldWhenDue() {
    long started = System.nanoTime();
    if (started - due >= 0) {
      changes.whileDatabaseAnswers(
          () -> {
            boolean more = transaction.execute(status -> RollUpLock.tryTake(sql) && fold());
            due =
                started
                    + (more
                        ? 0
                        : Math.min(LONGEST_PAUSE_NANOS, 30 * (System.nanoTime() - started)));
          });
    }
  }

  /** Returns whether batches may be left over. */
  private boolean fold() {
    Fold fold = new Fold();
    List<Integer> sizes =
        sql.query(
            """
            delete from click_batch where id in (
              select id from (
                select id, sum(length(data)) over (order by id) - length(data) as before from click_batch) sized
              where before < ?)
            returning data
            """,
            (row, n) -> {
              byte[] data = row.getBytes(1);
              Batch.read(data, fold);
              return data.length;
            },
            MAX_BYTES);
    List<Fold.Tally> tallies = fold.inIndexOrder();
    for (int from = 0; from < tallies.size(); from += SLOTS_AT_ONCE) {
      merge(tallies.subList(from, Math.min(tallies.size(), from + SLOTS_AT_ONCE)));
    }
    return sizes.stream().mapToInt(Integer::intValue).sum() >= MAX_BYTES;
  }

  private void merge(List<Fold.Tally> tallies) {
    long[] links = tallies.stream().mapToLong(tally -> tally.slot.linkId()).toArray();
    long[] starts = tallies.stream().mapToLong(tally -> tally.slot.startSecond()).toArray();
    List<String> before =
        sql.queryForList(
            """
            select (select details from click_quarter q where q.link_id = s.link_id and q.start = to_timestamp(s.start))
            from unnest(?::bigint[], ?::bigint[]) with ordinality s (link_id, start, n) order by n
            """,
            String.class,
            links,
            starts);
    String[] details = new String[links.length];
    for (int i = 0; i < details.length; i++) {
      Breakdown breakdown = tallies.get(i).breakdown();
      if (before.get(i) != null) {
        breakdown.addJson(before.get(i));
      }
      clicks.detailDropped(breakdown.trim());
      details[i] = breakdown.toJson();
    }
    sql.update(
        """
        with added as (
          select * from unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::text[]) s (link_id, start, clicks, bots, details)
          where not (select erased from link where id = s.link_id)),
        quarters as (
          insert into click_quarter as old
          select link_id, to_timestamp(start), clicks, bots, details::json from added
          on conflict (link_id, start) do update
          set clicks = old.clicks + excluded.clicks, bots = old.bots + excluded.bots, details = excluded.details)
        insert into link_total as old select link_id, sum(clicks), sum(bots) from added group by 1
        on conflict (link_id) do update set clicks = old.clicks + excluded.clicks, bots = old.bots + excluded.bots
        """,
        links,
        starts,
        tallies.stream().mapToLong(tally -> tally.people).toArray(),
        tallies.stream().mapToLong(tally -> tally.bots).toArray(),
        details);
  }

  /**
   * Runs in the erasing transaction. Clicks still on their way are dropped when they are folded.
   */
  @EventListener
  void erase(LinkErased event) {
    RollUpLock.take(sql);
    for (String table : List.of("click_quarter", "click_day", "link_total")) {
      sql.update("delete from " + table + " where link_id = ?", event.linkId());
    }
  }
}
