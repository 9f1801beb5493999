package dev.terse.click;

import dev.terse.domain.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkFilter;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Reads statistics from the roll-ups. */
@Component
public final class Statistics {
  private static final int MAX_SHARES = 250;
  private static final int TOP_LINKS = 10;
  private static final int MAX_RIVALS = 5000;

  /** Each link's quarters in the range, whether they have rows of their own or are in a day's. */
  private static final String QUARTERS =
      """
      select link_id, start, clicks, bots from click_quarter where start >= :from and start < :to and %1$s
      union all
      select link_id, q.start, u.clicks, u.bots
      from click_day d, unnest(quarters, clicks, bots) u (quarter, clicks, bots),
        lateral (select d.start + quarter * interval '15 minutes' as start) q
      where d.start > :dayBefore and d.start < :to and q.start >= :from and q.start < :to and %1$s
      """;

  /** An old day has one breakdown, which counts whole if any of its clicks is in the range. */
  private static final String DETAILS =
      """
      select details from click_quarter where start >= :from and start < :to and %1$s
      union all
      select details from click_day d
      where start > :dayBefore and start < :to and %1$s and exists (
        select from unnest(quarters) quarter
        where d.start + quarter * interval '15 minutes' <@ tstzrange(:from, :to))
      """;

  private final JdbcClient sql;
  private final TransactionTemplate snapshot;
  private final Domains domains;
  private final Clock clock;

  Statistics(
      JdbcClient sql, PlatformTransactionManager transactions, Domains domains, Clock clock) {
    this.sql = sql;
    this.domains = domains;
    this.clock = clock;
    snapshot = new TransactionTemplate(transactions);
    snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    snapshot.setReadOnly(true);
  }

  public Stats of(Link link, Timeline.Query query) {
    return read("link_id = " + link.id(), Map.of(), query, parameters -> null);
  }

  public Stats of(LinkFilter links, Timeline.Query query) {
    if (links.isEverything()) {
      return read("link_id = " + RollUp.ALL_LINKS, Map.of(), query, this::topOfAllLinks);
    }
    String scope = "link_id in (select id from link l where " + links.condition() + ")";
    return read(scope, links.parameters(), query, parameters -> topLinks(scope, parameters));
  }

  private Stats read(
      String scope,
      Map<String, Object> scopeParameters,
      Timeline.Query query,
      Function<Map<String, Object>, @Nullable List<Stats.TopLink>> topLinks) {
    Timeline timeline = Timeline.of(query, clock.instant());
    Map<String, Object> parameters = new HashMap<>(scopeParameters);
    parameters.put("from", timeline.from().atOffset(ZoneOffset.UTC));
    parameters.put("to", timeline.to().atOffset(ZoneOffset.UTC));
    parameters.put("dayBefore", timeline.from().atOffset(ZoneOffset.UTC).minusDays(1));
    return snapshot.execute(
        status -> {
          sql.sql(LinkFilter.PLAN_FOR_THESE_VALUES).update();
          List<Stats.Point> series = series(QUARTERS.formatted(scope), parameters, timeline);
          List<Stats.Share> shares = shares(DETAILS.formatted(scope), parameters);
          Function<Dimension, List<Stats.Share>> ranking =
              dimension ->
                  shares.stream()
                      .filter(share -> dimension.owns(share.name()))
                      .map(share -> new Stats.Share(share.name().substring(1), share.clicks()))
                      .toList();
          return new Stats(
              series.stream().mapToLong(Stats.Point::clicks).sum(),
              series.stream().mapToLong(Stats.Point::botClicks).sum(),
              series,
              ranking.apply(Dimension.REFERRER),
              ranking.apply(Dimension.COUNTRY),
              ranking.apply(Dimension.BROWSER),
              ranking.apply(Dimension.SYSTEM),
              ranking.apply(Dimension.DEVICE),
              topLinks.apply(parameters));
        });
  }

  private List<Stats.Point> series(
      String quarters, Map<String, Object> parameters, Timeline timeline) {
    List<Stats.Point> series =
        new ArrayList<>(
            timeline.starts().stream()
                .map(start -> new Stats.Point(start.toOffsetDateTime(), 0, 0))
                .toList());
    sql.sql(
            "select width_bucket(date_part('epoch', start), :starts) - 1, sum(clicks), sum(bots)"
                + " from ("
                + quarters
                + ") q group by 1")
        .params(parameters)
        .param(
            "starts",
            timeline.starts().stream()
                .mapToDouble(start -> (double) start.toEpochSecond())
                .toArray())
        .query(
            row -> {
              int piece = row.getInt(1);
              series.set(
                  piece,
                  new Stats.Point(series.get(piece).start(), row.getLong(2), row.getLong(3)));
            });
    return series;
  }

  private List<Stats.Share> shares(String details, Map<String, Object> parameters) {
    return sql.sql(
            """
            select name, sum(clicks) from (
              select case when row_number() over (partition by left(key, 1) order by clicks desc, key) <= %d
                then key else left(key, 1) || '%s' end as name, clicks
              from (select key collate "C", sum(value::bigint) as clicks from (%s) d, json_each_text(details) group by 1) summed) ranked
            group by 1 order by 2 desc, 1
            """
                .formatted(MAX_SHARES, Stats.OTHER, details))
        .params(parameters)
        .query((row, n) -> new Stats.Share(row.getString(1), row.getLong(2)))
        .list();
  }

  /**
   * No link has more clicks in a range than in total. So the likely winners set a bar, and only
   * links whose total reaches it are read.
   */
  private List<Stats.TopLink> topOfAllLinks(Map<String, Object> parameters) {
    List<Stats.TopLink> likely = topLinks(among(mostClicked(1, 2 * TOP_LINKS)), parameters);
    long bar = likely.size() < TOP_LINKS ? 1 : likely.get(TOP_LINKS - 1).clicks();
    List<Long> rivals = mostClicked(bar, MAX_RIVALS);
    // With too many to name, reading the whole range is no slower.
    return topLinks(
        rivals.size() < MAX_RIVALS ? among(rivals) : "link_id <> " + RollUp.ALL_LINKS, parameters);
  }

  private List<Long> mostClicked(long atLeast, int limit) {
    return sql.sql("select link_id from link_total where clicks >= ? order by clicks desc limit ?")
        .params(atLeast, limit)
        .query((row, n) -> row.getLong(1))
        .list();
  }

  /** Names the links, since PostgreSQL misjudges how few a subquery would give. */
  private static String among(List<Long> links) {
    return links.stream()
        .map(String::valueOf)
        .collect(Collectors.joining(",", "link_id = any ('{", "}'::bigint[])"));
  }

  private List<Stats.TopLink> topLinks(String scope, Map<String, Object> parameters) {
    return sql.sql(
            """
            select code, domain_id, title, clicks from (
              select link_id, sum(clicks) as clicks from (%s) q group by 1 having sum(clicks) > 0 order by 2 desc, 1 limit %d) top
            join link on id = link_id order by clicks desc, id
            """
                .formatted(QUARTERS.formatted(scope), TOP_LINKS))
        .params(parameters)
        .query(
            (row, n) ->
                new Stats.TopLink(
                    row.getString(1),
                    domains.byId(row.getInt(2)).host(),
                    domains.shortUrl(row.getInt(2), row.getString(1)),
                    row.getString(3),
                    row.getLong(4)))
        .list();
  }
}
