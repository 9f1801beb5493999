package dev.terse.click;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads the last two weeks of a page of links with one query. */
@Component
public record RecentClicks(JdbcClient sql, Clock clock) {
  private static final int DAYS = 14;

  /** Returns the clicks of each day, up to today, for each link in the given order. */
  public List<long[]> byDay(List<Long> links, ZoneId zone) {
    LocalDate first = LocalDate.ofInstant(clock.instant(), zone).minusDays(DAYS - 1);
    List<Instant> midnights =
        IntStream.rangeClosed(0, DAYS)
            .mapToObj(day -> first.plusDays(day).atStartOfDay(zone).toInstant())
            .toList();
    Map<Long, long[]> clicks = new HashMap<>();
    sql.sql(
            """
            select link_id, width_bucket(date_part('epoch', start), :starts) - 1, sum(clicks)
            from (%s) q group by 1, 2
            """
                .formatted(RollUpQueries.QUARTERS.formatted("link_id = any (:links)")))
        .params(RollUpQueries.range(midnights.get(0), midnights.get(DAYS)))
        .param(
            "starts", midnights.stream().mapToDouble(at -> (double) at.getEpochSecond()).toArray())
        .param("links", links.toArray(Long[]::new))
        .query(
            row -> {
              clicks.computeIfAbsent(row.getLong(1), id -> new long[DAYS])[row.getInt(2)] =
                  row.getLong(3);
            });
    return links.stream().map(id -> clicks.getOrDefault(id, new long[DAYS])).toList();
  }
}
