package dev.terse.click;

import static java.util.Objects.requireNonNull;

import dev.terse.host.Domains;
import dev.terse.link.ClickTotals;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFinder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the links with the most clicks in a range. */
@Component
record TopLinks(
    JdbcClient sql, Links links, LinkFinder finder, ClickTotals totals, Domains domains) {
  private static final int TOP_LINKS = 10;
  private static final int MAX_RIVALS = 5000;

  /**
   * A link cannot have more clicks in a range than in total. So the tenth best of the likely
   * winners gives a minimum, and only links whose total reaches it are read.
   */
  List<Statistics.TopLink> of(LinkFilter filter, Map<String, Object> parameters) {
    if (filter.isUnfiltered()) {
      int tried = filter.hiddenDomains().isEmpty() ? 2 * TOP_LINKS : 20 * TOP_LINKS;
      List<Statistics.TopLink> likely =
          read(among(totals.mostClicked(1, tried), filter), parameters);
      long bar = likely.size() < TOP_LINKS ? 1 : likely.get(TOP_LINKS - 1).clicks();
      List<Long> rivals = totals.mostClicked(bar, MAX_RIVALS);
      // With too many to name, reading the whole range is no slower.
      if (rivals.size() < MAX_RIVALS) {
        return read(among(rivals, filter), parameters);
      }
    }
    return read(Sums.linksOf(filter), parameters);
  }

  private String among(List<Long> ids, LinkFilter filter) {
    Set<Long> hidden =
        Set.copyOf(filter.hiddenDomains().isEmpty() ? List.of() : finder.notMatching(filter, ids));
    return Sums.among(ids.stream().filter(id -> !hidden.contains(id)).toList());
  }

  private List<Statistics.TopLink> read(String scope, Map<String, Object> parameters) {
    String query =
        """
        select link_id, sum(clicks) from (%s) q
        group by 1 having sum(clicks) > 0 order by 2 desc, 1 limit %d
        """;
    Map<Long, Long> clicks = new LinkedHashMap<>();
    sql.sql(query.formatted(RollUpQueries.QUARTERS.formatted(scope), TOP_LINKS))
        .params(parameters)
        .query(
            row -> {
              clicks.put(row.getLong(1), row.getLong(2));
            });
    return links.page(List.copyOf(clicks.keySet())).stream()
        .map(
            link ->
                new Statistics.TopLink(
                    link.code(),
                    domains.byId(link.domainId()).host(),
                    domains.shortUrl(link.shortCode()),
                    link.settings().title(),
                    requireNonNull(clicks.get(link.id()))))
        .toList();
  }
}
