package dev.terse.click;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.search.Grouping;
import dev.terse.link.search.LinkFilter;
import dev.terse.platform.admission.ExpensiveReads;
import dev.terse.platform.admission.ExpensiveReads.Kind;
import io.swagger.v3.oas.annotations.media.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Adds up clicks by link, tag, owner, domain or UTM value. The sums are exact for any range and
 * zone.
 */
@Component
public record ReportQueries(JdbcClient sql, ExpensiveReads reads, Domains domains, Clock clock) {
  private static final int ROWS_AT_ONCE = 1000;

  /**
   * The first row has no name, and holds the sums. They count a link once, however many tags it
   * has.
   */
  private static final String REPORT =
      """
      with counted as materialized (
        select link_id, coalesce(sum(clicks) filter (where start >= :start), 0) as clicks,
          coalesce(sum(clicks) filter (where start < :start), 0) as previous
        from (%s) q group by 1 having sum(clicks) > 0)
      select null::bytea as name, 0 as domain_id, null::text as title, coalesce(sum(clicks), 0) as clicks, coalesce(sum(previous), 0) as previous, 0 as part from counted
      union all
      select name, domain_id, title, sum(clicks), sum(previous), 1 from counted, lateral (%s) g where name is not null group by 1, 2, 3
      order by part, clicks desc, previous desc, name, domain_id limit :limit
      """;

  /**
   * One line of a report.
   *
   * @param previousClicks null unless a comparison was asked for
   */
  @Schema(
      name = "ReportItem",
      requiredProperties = {"name", "clicks"})
  public record Item(
      String name,
      @Schema(description = "By link only.") @Nullable String title,
      long clicks,
      @Nullable Long previousClicks,
      @JsonIgnore @Nullable String code,
      @JsonIgnore @Nullable String domain) {}

  /** Gets a report as it is read. */
  public interface Reader {
    /** Comes before the items. */
    default void total(long clicks, @Nullable Long previousClicks) {}

    void item(Item item);
  }

  /**
   * Streams up to {@code limit} items, most clicks first. A connection is held meanwhile, so the
   * reader must not wait for a client.
   */
  public void read(
      LinkFilter filter, Grouping by, Statistics.Query query, long limit, Reader reader) {
    Span span = Span.of(query, clock.instant());
    boolean compares = query.compares();
    String report =
        REPORT.formatted(
            RollUpQueries.QUARTERS.formatted(Sums.linksOf(filter)),
            filter.groupQuery(by, "link_id"));
    JdbcClient.StatementSpec statement =
        sql.sql(report)
            .withFetchSize(ROWS_AT_ONCE)
            .params(filter.parameters())
            .params(RollUpQueries.range((compares ? span.previous() : span).from(), span.to()))
            .param("start", span.from().atOffset(ZoneOffset.UTC))
            .param("limit", limit + 1);
    RowCallbackHandler pass =
        row -> {
          Long previous = compares ? row.getLong("previous") : null;
          if (row.getInt("part") == 0) {
            reader.total(row.getLong("clicks"), previous);
          } else {
            reader.item(item(by, row, previous));
          }
        };
    reads.run(
        filter.reader(),
        Kind.TOTALS,
        () -> {
          statement.query(pass);
          return reader;
        });
  }

  /** The items with the most clicks. */
  public List<Item> first(LinkFilter filter, Grouping by, Statistics.Query query, int limit) {
    List<Item> items = new ArrayList<>();
    read(filter, by, query, limit, items::add);
    return items;
  }

  private Item item(Grouping by, ResultSet row, @Nullable Long previous) throws SQLException {
    String name = new String(row.getBytes("name"), UTF_8);
    int domainId = row.getInt("domain_id");
    long clicks = row.getLong("clicks");

    if (by == Grouping.LINK) {
      String shortUrl = domains.shortUrl(new ShortCode(domainId, name));
      return new Item(
          shortUrl, row.getString("title"), clicks, previous, name, domains.byId(domainId).host());
    }
    String label = by == Grouping.DOMAIN ? domains.byId(domainId).host() : name;
    return new Item(label, null, clicks, previous, null, null);
  }
}
