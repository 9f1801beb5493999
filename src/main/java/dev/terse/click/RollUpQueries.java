package dev.terse.click;

import dev.terse.platform.http.RequestMemory;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Adds up the roll-ups within a period and a scope, which is an SQL condition on {@code link_id}.
 */
@Component
record RollUpQueries(JdbcClient sql, Clock clock, RequestMemory memory) {
  private static final int MAX_SHARES = 250;
  private static final int BYTES_AN_ITEM = 300;

  /** A sketch may have 12 kB, and the driver holds a fetch whole. */
  private static final int SKETCHES_AT_ONCE = 200;

  /** Each link's quarters in the range, whether they have rows of their own or are in a day's. */
  static final String QUARTERS =
      """
      select link_id, start, clicks, bots from click_quarter where start >= :from and start < :to and %1$s
      union all
      select link_id, q.start, u.clicks, u.bots
      from click_day d, unnest(quarters, clicks, bots) u (quarter, clicks, bots),
        lateral (select d.start + quarter * interval '15 minutes' as start) q
      where d.start > :dayBefore and d.start < :to and q.start >= :from and q.start < :to and %1$s
      """;

  /**
   * The breakdowns in the range, and how often each counts. Those of a single click repeat a lot,
   * so each is parsed only once. Grouping the larger ones would cost more than it saves. An old day
   * has one breakdown, which counts whole if any of its clicks is in the range.
   */
  private static final String DETAILS =
      """
      select details::json, times from (
        select details::text collate "C", count(*) as times from click_quarter
        where clicks = 1 and start >= :from and start < :to and %1$s group by 1) alike
      union all
      select details, 1 from click_quarter where clicks <> 1 and start >= :from and start < :to and %1$s
      union all
      select details, 1 from click_day d
      where start > :dayBefore and start < :to and %1$s and exists (
        select from unnest(quarters) quarter
        where d.start + quarter * interval '15 minutes' <@ tstzrange(:from, :to))
      """;

  /**
   * An old day's visitors count whole, as its breakdown does. Its clicks count only in the range.
   */
  private static final String VISITORS =
      """
      select visitors, clicks from click_quarter where start >= :from and start < :to and visitors is not null and %1$s
      union all
      select visitors, inside from click_day d, lateral (
        select sum(u.clicks)::bigint as inside from unnest(d.quarters, d.clicks) u (quarter, clicks)
        where d.start + quarter * interval '15 minutes' <@ tstzrange(:from, :to)) counted
      where start > :dayBefore and start < :to and visitors is not null and inside > 0 and %1$s
      """;

  /**
   * Each link's scans in the range, by quarter. The test on the text spares PostgreSQL from parsing
   * the many rows that have no scan.
   */
  static final String SCANS =
      """
      select link_id, scanned as start, value::bigint as scans from (
        select link_id, start, details from click_quarter where start >= :from and start < :to and %1$s
        union all select link_id, start, details from click_day where start > :dayBefore and start < :to and %1$s) d,
        json_each_text(details), lateral (select case when key like 'q%%'
          then date_trunc('day', start, 'UTC') + substr(key, 2)::integer * interval '15 minutes' end as scanned) s
      where strpos(details::text, '"q') > 0 and scanned >= :from and scanned < :to
      """;

  /**
   * The old days at the range's ends whose rankings count, although some of their clicks lie
   * outside it.
   */
  private static final String CUT_DAYS =
      """
      select min(start), max(start) + interval '24 hours' from click_day d
      where start in (date_trunc('day', :from, 'UTC'), date_trunc('day', :to, 'UTC')) and %s
        and (select count(distinct d.start + quarter * interval '15 minutes' <@ tstzrange(:from, :to)) from unnest(quarters) quarter) = 2
      """;

  /** The rankings that only one link has, or only many. */
  record Extras(
      @Nullable List<Statistics.TopLink> topLinks,
      @Nullable List<Statistics.Share> destinations,
      @Nullable List<Statistics.Share> codes) {}

  /** Reads the extras of one period, given the query's parameters and the period's shares. */
  interface Extender {
    Extras extras(Map<String, Object> parameters, List<Statistics.Share> shares);
  }

  static final Extender NO_EXTRAS = (parameters, shares) -> new Extras(null, null, null);

  Statistics read(
      String scope, Map<String, Object> scopeParameters, Statistics.Query query, Extender more) {
    Span span = Span.of(query, clock.instant());
    Timeline timeline = Timeline.of(query, span);
    return read(
        scope,
        scopeParameters,
        timeline,
        query.compares()
            ? read(scope, scopeParameters, Timeline.of(query, span.previous()), null, more)
            : null,
        more);
  }

  private Statistics read(
      String scope,
      Map<String, Object> scopeParameters,
      Timeline timeline,
      @Nullable Statistics previous,
      Extender more) {
    Map<String, Object> parameters = new HashMap<>(scopeParameters);
    parameters.putAll(range(timeline.from(), timeline.to()));

    List<Statistics.Point> series = series(QUARTERS.formatted(scope), parameters, timeline);
    List<Statistics.Share> shares = shares(scope, parameters);

    memory.hold((long) BYTES_AN_ITEM * (series.size() + shares.size()));
    Extras extras = more.extras(parameters, shares);
    List<Instant> ranked = new ArrayList<>(List.of(timeline.from(), timeline.to()));
    sql.sql(CUT_DAYS.formatted(scope))
        .params(parameters)
        .query(
            row -> {
              if (row.getObject(1) != null) {
                ranked.add(row.getObject(1, OffsetDateTime.class).toInstant());
                ranked.add(row.getObject(2, OffsetDateTime.class).toInstant());
              }
            });
    boolean scanned = shares.stream().anyMatch(share -> Dimension.SCAN.owns(share.name()));
    VisitorSketch visitors = visitors(scope, parameters);
    return new Statistics(
        series.stream().mapToLong(Statistics.Point::clicks).sum(),
        series.stream().mapToLong(Statistics.Point::botClicks).sum(),
        series,
        ranking(shares, Dimension.REFERRER),
        ranking(shares, Dimension.COUNTRY),
        ranking(shares, Dimension.BROWSER),
        ranking(shares, Dimension.SYSTEM),
        ranking(shares, Dimension.DEVICE),
        extras.topLinks(),
        extras.destinations(),
        extras.codes(),
        scanned ? scans(scope, parameters) : 0,
        Collections.min(ranked),
        Collections.max(ranked),
        visitors.clicks() == 0 ? null : visitors.estimate(),
        visitors.clicks(),
        previous);
  }

  private long scans(String scope, Map<String, Object> parameters) {
    String query = "select coalesce(sum(scans), 0) from (%s) s".formatted(SCANS.formatted(scope));
    return sql.sql(query).params(parameters).query(Long.class).single();
  }

  private VisitorSketch visitors(String scope, Map<String, Object> parameters) {
    VisitorSketch all = new VisitorSketch();
    RowCallbackHandler merge = row -> all.addStored(row.getBytes(1), row.getLong(2));
    sql.sql(VISITORS.formatted(scope))
        .withFetchSize(SKETCHES_AT_ONCE)
        .params(parameters)
        .query(merge);
    return all;
  }

  static Map<String, Object> range(Instant from, Instant to) {
    OffsetDateTime start = from.atOffset(ZoneOffset.UTC);
    return Map.of(
        "from", start, "to", to.atOffset(ZoneOffset.UTC), "dayBefore", start.minusDays(1));
  }

  private static List<Statistics.Share> ranking(List<Statistics.Share> all, Dimension dimension) {
    return all.stream()
        .filter(share -> dimension.owns(share.name()))
        .map(share -> new Statistics.Share(share.name().substring(1), share.clicks()))
        .toList();
  }

  private List<Statistics.Point> series(
      String quarters, Map<String, Object> parameters, Timeline timeline) {
    List<Statistics.Point> series =
        new ArrayList<>(
            timeline.starts().stream()
                .map(start -> new Statistics.Point(start.toOffsetDateTime(), 0, 0))
                .toList());
    String query =
        """
        select width_bucket(date_part('epoch', start), :starts) - 1, sum(clicks), sum(bots)
        from (%s) q group by 1
        """;
    double[] starts =
        timeline.starts().stream().mapToDouble(start -> (double) start.toEpochSecond()).toArray();
    RowCallbackHandler fill =
        row -> {
          OffsetDateTime start = series.get(row.getInt(1)).start();
          series.set(row.getInt(1), new Statistics.Point(start, row.getLong(2), row.getLong(3)));
        };
    sql.sql(query.formatted(quarters)).params(parameters).param("starts", starts).query(fill);
    return series;
  }

  List<Statistics.Share> shares(String scope, Map<String, Object> parameters) {
    return sql.sql(
            """
            select name, sum(clicks) from (
              select case when row_number() over (partition by left(key, 1) order by clicks desc, key) <= %d
                then key else left(key, 1) || '%s' end as name, clicks
              from (select key collate "C", sum(value::bigint * times) as clicks from (%s) d, json_each_text(details) group by 1) summed) ranked
            group by 1 order by 2 desc, 1
            """
                .formatted(MAX_SHARES, Statistics.OTHER, DETAILS.formatted(scope)))
        .params(parameters)
        .query((row, n) -> new Statistics.Share(row.getString(1), row.getLong(2)))
        .list();
  }
}
