package dev.terse.link.search;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.terse.access.Caller;
import dev.terse.destination.Percent;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.settings.LinkSettings;
import dev.terse.platform.admission.ExpensiveReads;
import dev.terse.platform.admission.ExpensiveReads.Kind;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.RequestMemory;
import dev.terse.platform.http.Slice;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Lists links a page at a time. A cursor is the last row's sort key, so no page costs more than the
 * first.
 */
@Component
public record LinkFinder(
    JdbcClient sql,
    ExpensiveReads reads,
    Links links,
    LinkViews views,
    LinkFilters filters,
    RequestMemory memory) {
  private static final int MAX_LIMIT = 1000;

  private static final String NEWEST =
      "select (extract(epoch from created_at) * 1000000)::bigint, id, %s from %s l order by"
          + " created_at desc, id desc";

  private static final String OLDEST =
      """
      select (extract(epoch from created_at) * 1000000)::bigint, id, %2$s from link l
      where %1$s and (folded is not null or added_codes is not null) = :anyCase and (created_at, id) > (:time, :id) order by created_at, id limit :limit
      """;

  /** Links that nobody has clicked have no total, and follow the others. */
  private static final String CLICKED =
      """
      select t.clicks, id, %2$s from link_total t join link l on id = link_id
      where %1$s and t.clicks > 0 and (t.clicks, link_id) < (:value, :id) order by t.clicks desc, link_id desc limit :limit
      """;

  private static final String UNCLICKED =
      """
      select 0, id, %2$s from link l
      where %1$s and (:value > 0 or id < :id) and not exists (select from link_total where link_id = id and clicks > 0)
      order by id desc limit :limit
      """;

  /** The parameters of a request for a list, besides its filter. */
  public record Paging(
      @Schema(
              allowableValues = {"newest", "clicks"},
              defaultValue = "newest")
          @Nullable String sort,
      @Schema(defaultValue = "50", maximum = "1000") @Nullable Integer limit,
      @Schema(description = "The previous page's nextCursor.") @Nullable String cursor,
      @Schema(description = "Also count all links that match.") @Nullable Boolean total) {}

  /** One page. */
  @Schema(name = "LinkPage")
  public record Page(
      List<LinkView> items,
      @JsonInclude(JsonInclude.Include.ALWAYS)
          @Schema(
              types = {"string", "null"},
              description = "Null on the last page.")
          @Nullable String nextCursor,
      @Schema(description = "Only if it was asked for.") @Nullable Long total,
      @JsonIgnore List<Long> ids) {}

  /** An order for a list that is paged by position. */
  public enum Ranking {
    MOST_CLICKED("coalesce(t.clicks, 0) desc, id desc"),
    LEAST_CLICKED("coalesce(t.clicks, 0), id"),
    NEWEST("created_at desc, id desc"),
    RANDOM("random()");

    private final String order;

    Ranking(String order) {
      this.order = order;
    }
  }

  private enum Sort {
    NEWEST,
    CLICKS
  }

  private record Position(long value, long id, int bytes) {
    /** Beyond every click count, and every time in microseconds up to the year 9999. */
    static final Position START = new Position(300_000_000_000_000_000L, 0, 0);

    static Position parse(String cursor, Sort sort) {
      Matcher parts =
          Pattern.compile(sort.name().charAt(0) + "(\\d{1,18})-(\\d{1,18})").matcher(cursor);
      if (!parts.matches()) {
        throw Problem.invalid("cursor", "is not a nextCursor from a list with this sort");
      }
      return new Position(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), 0);
    }

    String cursor(Sort sort) {
      return sort.name().substring(0, 1) + value + "-" + id;
    }
  }

  public Page find(Caller caller, LinkQuery query, Paging paging) {
    return find(caller, filters.listing(caller, query), paging);
  }

  public Page find(Caller caller, LinkFilter filter, Paging query) {
    Sort sort =
        query.sort() == null || query.sort().isEmpty()
            ? Sort.NEWEST
            : Input.choice("sort", query.sort(), Sort.class);
    int limit = Input.between("limit", requireNonNullElse(query.limit(), 50), 1, MAX_LIMIT);
    Position after =
        query.cursor() == null || query.cursor().isEmpty()
            ? Position.START
            : Position.parse(query.cursor(), sort);
    Slice<Position> slice =
        Slice.of(
            reads.run(filter.reader(), Kind.LOOKUP, () -> rows(sort, filter, after, limit + 1)),
            limit,
            Position::bytes);
    return new Page(
        viewsOf(slice, caller),
        slice.next(last -> last.cursor(sort)),
        Boolean.TRUE.equals(query.total()) ? count(filter) : null,
        idsOf(slice));
  }

  /** Without a cursor, this may read all matching links, as counting them does. */
  public List<LinkView> ranked(
      Caller caller, LinkFilter filter, Ranking ranking, int start, int limit) {
    String query =
        """
        select 0, id, %s from unnest(array(
          select id from link l left join link_total t on id = link_id where %s order by %s offset %s limit %s))
          with ordinality ranked (id, place) join link using (id) order by place
        """
            .formatted(Links.BYTES, filter.condition(), ranking.order, start, limit);
    List<Position> rows =
        reads.run(filter.reader(), Kind.TOTALS, () -> read(query, filter, Position.START, limit));
    return viewsOf(Slice.of(rows, limit, Position::bytes), caller);
  }

  private List<LinkView> viewsOf(Slice<Position> slice, Caller caller) {
    memory.reserve(slice.bytes());
    return links.page(idsOf(slice)).stream().map(link -> views.of(link, caller)).toList();
  }

  /** Counts all matching links. */
  public long count(LinkFilter filter) {
    return number(Kind.TOTALS, "select count(*) from link l where " + filter.condition(), filter);
  }

  /** Stops counting at a limit, since the cost grows with the links that match. */
  public long count(LinkFilter filter, long limit) {
    String query = "select count(*) from (%s limit %s) found".formatted(filter.idQuery(), limit);
    return number(Kind.LOOKUP, query, filter);
  }

  /** The visits by people that the matching links have had, in all. */
  public long clicks(LinkFilter filter) {
    String query =
        "select coalesce(sum(t.clicks), 0) from link_total t join link l on id = link_id where ";
    return number(Kind.TOTALS, query + filter.condition(), filter);
  }

  private long number(Kind kind, String query, LinkFilter filter) {
    return reads.run(filter.reader(), kind, () -> select(query, filter).query(Long.class).single());
  }

  /**
   * The lowest IDs of matching links above one. Adding 0 keeps PostgreSQL from walking all IDs in
   * search of a few links.
   */
  public List<Long> idsAfter(LinkFilter filter, long after, int limit) {
    String query = filter.idQuery() + " and id + 0 > :after order by id + 0 limit " + limit;
    return reads.run(
        filter.reader(),
        Kind.DOWNLOAD,
        () -> select(query, filter).param("after", after).query((row, n) -> row.getLong(1)).list());
  }

  /** The IDs of any matching links, for work that makes them stop matching. */
  public List<Long> someIds(LinkFilter filter, int limit) {
    return reads.run(
        filter.reader(),
        Kind.DOWNLOAD,
        () ->
            select(filter.idQuery() + " limit " + limit, filter)
                .query((row, n) -> row.getLong(1))
                .list());
  }

  /** The filter is in the select list, so PostgreSQL looks the rows up by ID. */
  public List<Long> notMatching(LinkFilter filter, List<Long> ids) {
    String query =
        """
        select id from (select id, %s as matches from link l where id = any (:ids) offset 0) found where matches is not true
        """;
    return select(query.formatted(filter.condition()), filter)
        .param("ids", ids.toArray(Long[]::new))
        .query((row, n) -> row.getLong(1))
        .list();
  }

  /** The values that the newest links give each UTM parameter, the most used first. */
  public Map<String, List<String>> campaignValues(Caller caller) {
    LinkFilter filter = filters.reachableBy(caller).deleted(false);
    Map<String, List<String>> values = new HashMap<>();
    sql.sql(
            """
            select found[1], found[2] from (select url, %s as protected from %s l) newest,
              regexp_matches(left(url, 2048), '[?&](utm_[a-z]{1,10})=([^&#]+)', 'g') found
            where not protected and url like '%%utm\\_%%' and length(found[2]) <= 200 group by 1, 2 order by count(*) desc, 2 limit 300
            """
                .formatted(LinkSettings.PROTECTED, filter.newest("true", 2000)))
        .params(filter.parameters())
        .query(
            row -> {
              values
                  .computeIfAbsent(row.getString(1), name -> new ArrayList<>())
                  .add(Percent.decode(row.getString(2).replace('+', ' ')));
            });
    return values;
  }

  /**
   * Returns the IDs of all matching links, a page at a time, with no transaction held between
   * pages. Links that have only one case-sensitive code come first, because an import can add the
   * alias abc after the code ABC, but not the other way round. Within each group the oldest come
   * first.
   */
  public Iterable<List<Long>> pages(LinkFilter filter) {
    memory.reserve(RequestMemory.PAGE_BYTES);
    return () -> Stream.concat(pages(filter, false), pages(filter, true)).iterator();
  }

  private Stream<List<Long>> pages(LinkFilter filter, boolean anyCase) {
    String query = OLDEST.replace(":anyCase", Boolean.toString(anyCase));
    Function<Position, Slice<Position>> after =
        row ->
            Slice.of(
                reads.run(
                    filter.reader(), Kind.DOWNLOAD, () -> rows(query, filter, row, MAX_LIMIT + 1)),
                MAX_LIMIT,
                Position::bytes);
    Slice<Position> start = new Slice<>(List.of(new Position(-1, 0, 0)), 0, true);
    return Stream.iterate(start, Objects::nonNull, slice -> slice.next(after))
        .skip(1)
        .map(LinkFinder::idsOf)
        .filter(ids -> !ids.isEmpty());
  }

  private static List<Long> idsOf(Slice<Position> slice) {
    return slice.rows().stream().map(Position::id).toList();
  }

  private JdbcClient.StatementSpec select(String query, LinkFilter filter) {
    return sql.sql(query).params(filter.parameters());
  }

  private List<Position> rows(Sort sort, LinkFilter filter, Position after, int limit) {
    if (sort == Sort.NEWEST) {
      return read(
          NEWEST.formatted(Links.BYTES, filter.newest("(created_at, id) < (:time, :id)", limit)),
          filter,
          after,
          limit);
    }
    List<Position> rows = new ArrayList<>(rows(CLICKED, filter, after, limit));
    if (rows.size() < limit) {
      rows.addAll(rows(UNCLICKED, filter, after, limit - rows.size()));
    }
    return rows;
  }

  private List<Position> rows(String query, LinkFilter filter, Position after, int limit) {
    return read(query.formatted(filter.condition(), Links.BYTES), filter, after, limit);
  }

  private List<Position> read(String query, LinkFilter filter, Position after, int limit) {
    Instant time =
        Instant.ofEpochSecond(after.value() / 1_000_000, after.value() % 1_000_000 * 1000);
    return select(query, filter)
        .param("time", time.atOffset(ZoneOffset.UTC))
        .param("value", after.value())
        .param("id", after.id())
        .param("limit", limit)
        .query((row, n) -> new Position(row.getLong(1), row.getLong(2), row.getInt(3)))
        .list();
  }
}
