package dev.terse.link;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Each link's clicks of all time. They have a table of their own, so that counting never rewrites
 * the indexes of links.
 */
@Component
public record ClickTotals(JdbcTemplate sql) {

  /** A number of clicks to add to one link. */
  public record Count(long linkId, long clicks, long bots) {}

  public void add(List<Count> counts) {
    if (!counts.isEmpty()) {
      sql.update(
          """
          insert into link_total as old
          select id, sum(c), sum(b) from unnest(?::bigint[], ?::bigint[], ?::bigint[]) u (id, c, b) group by 1
          on conflict (link_id) do update set clicks = old.clicks + excluded.clicks, bots = old.bots + excluded.bots
          """,
          counts.stream().mapToLong(Count::linkId).toArray(),
          counts.stream().mapToLong(Count::clicks).toArray(),
          counts.stream().mapToLong(Count::bots).toArray());
    }
  }

  public void remove(long linkId) {
    sql.update("delete from link_total where link_id = ?", linkId);
  }

  public List<Long> mostClicked(long atLeast, int limit) {
    return sql.query(
        "select link_id from link_total where clicks >= ? order by clicks desc limit ?",
        (row, n) -> row.getLong(1),
        atLeast,
        limit);
  }

  /** Returns the domain of each of these links that is on one of these domains. */
  public Map<Long, Integer> domainsAmong(long[] ids, List<Integer> domains) {
    Map<Long, Integer> found = new HashMap<>();
    // The subquery makes PostgreSQL look the links up by ID, and not read a whole domain.
    sql.query(
        """
        select id, domain_id from unnest(?::bigint[]) id, lateral (select domain_id from link l where l.id = id.id offset 0) l
        where domain_id = any (?)
        """,
        row -> {
          found.put(row.getLong(1), row.getInt(2));
        },
        ids,
        domains.toArray(Integer[]::new));
    return found;
  }

  /** Returns those of these links that are erased, whose clicks must not be stored. */
  public Set<Long> erasedAmong(long[] ids) {
    return new HashSet<>(
        sql.query(
            "select id from link where erased and id = any (?)",
            (row, n) -> row.getLong(1),
            (Object) ids));
  }
}
