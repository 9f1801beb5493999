package dev.terse.click;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Adds clicks to the rows for quarters of an hour. The caller holds the {@link RollUpLock}. */
@Component
record QuarterRows(JdbcTemplate sql) {
  /** A row's details may have 27 kB. */
  static final int AT_ONCE = 250;

  /** Returns how many clicks lost part of their detail. */
  long add(List<RollUp> rows) {
    long trimmed = 0;
    for (int from = 0; from < rows.size(); from += AT_ONCE) {
      trimmed += merge(rows.subList(from, Math.min(rows.size(), from + AT_ONCE)));
    }
    return trimmed;
  }

  private long merge(List<RollUp> rows) {
    long[] links = rows.stream().mapToLong(row -> row.slot().linkId()).toArray();
    long[] starts = rows.stream().mapToLong(row -> row.slot().startSecond()).toArray();
    List<String> before =
        sql.queryForList(
            """
            select (select details from click_quarter q where q.link_id = s.link_id and q.start = to_timestamp(s.start))
            from unnest(?::bigint[], ?::bigint[]) with ordinality s (link_id, start, n) order by n
            """,
            String.class,
            links,
            starts);
    long trimmed = 0;
    String[] details = new String[links.length];
    for (int i = 0; i < details.length; i++) {
      Breakdown breakdown = Breakdown.of(requireNonNullElse(before.get(i), "{}"));
      breakdown.add(rows.get(i).breakdown());
      trimmed += breakdown.trim();
      details[i] = breakdown.toJson();
    }
    sql.update(
        """
        insert into click_quarter as old
        select link_id, to_timestamp(start), clicks, bots, details::json
        from unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::text[]) s (link_id, start, clicks, bots, details)
        on conflict (link_id, start) do update
        set clicks = old.clicks + excluded.clicks, bots = old.bots + excluded.bots, details = excluded.details
        """,
        links,
        starts,
        rows.stream().mapToLong(RollUp::people).toArray(),
        rows.stream().mapToLong(RollUp::bots).toArray(),
        details);
    return trimmed;
  }
}
