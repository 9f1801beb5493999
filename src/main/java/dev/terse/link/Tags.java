package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.store.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The tags on the links within a caller's reach. A tag exists only as long as a link has it. */
@Component
public final class Tags {
  private static final int MAX_LISTED = 5000;

  private final JdbcClient sql;
  private final Clock clock;

  /** A tag, and how many links have it. */
  @Schema(name = "Tag")
  public record Count(@Schema(example = "mail") String name, long links) {}

  Tags(JdbcClient sql, Clock clock) {
    this.sql = sql;
    this.clock = clock;
  }

  /** The most used first. */
  List<Count> all(Caller caller) {
    LinkFilter filter = LinkFilter.reachableBy(caller).deleted(false);
    return sql.sql(
            "select tag, count(*) from link l, unnest(tags) tag where tags <> '{}' and %s group by 1 order by 2 desc, 1 limit %d"
                .formatted(filter.condition(), MAX_LISTED))
        .params(filter.parameters())
        .query((row, n) -> new Count(row.getString(1), row.getLong(2)))
        .list();
  }

  /** The tags of the newest tagged links, the most used first, at a cost that does not grow. */
  public List<String> recent(Caller caller) {
    LinkFilter filter = LinkFilter.reachableBy(caller).deleted(false);
    return sql.sql(
            """
            select tag from (select tags from link l where tags <> '{}' and %s order by created_at desc limit %d) newest,
              unnest(tags) tag
            group by 1 order by count(*) desc, 1 limit %2$d
            """
                .formatted(filter.condition(), MAX_LISTED))
        .params(filter.parameters())
        .query((row, n) -> row.getString(1))
        .list();
  }

  /** Renaming to a tag that exists merges the two. */
  Count rename(Caller caller, String tag, @Nullable String name) {
    String newName = Options.tag("name", name);
    return new Count(newName, replace(caller, tag, newName));
  }

  void delete(Caller caller, String tag) {
    replace(caller, tag, null);
  }

  /** No cache holds tags, so other nodes need not be told. */
  private int replace(Caller caller, String tag, @Nullable String name) {
    LinkFilter filter = LinkFilter.reachableBy(caller).tagged(Options.tag("tag", tag));
    int links =
        sql.sql(
                """
                with earlier as (select id, tags from link l where %s order by id for update),
                changed as (
                  update link set tags = array(
                    select tag from unnest(array_replace(earlier.tags, :tag::text, :name::text)) with ordinality t (tag, n)
                    where tag is not null group by tag order by min(n))
                  from earlier where link.id = earlier.id
                  returning link.id, json_build_object('from', earlier.tags, 'to', link.tags) as change)
                insert into link_event (link_id, at, actor, action, changes)
                select id, :now, :actor, 'edited', json_build_object('tags', change) from changed
                """
                    .formatted(filter.condition()))
            .params(filter.parameters())
            .param("name", name)
            .param("now", Times.toSql(clock.instant()))
            .param("actor", caller.name())
            .update();
    if (links == 0) {
      throw new Problem(ProblemType.NOT_FOUND, "No link has this tag.");
    }
    return links;
  }
}
