package dev.terse.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.http.Json;
import dev.terse.store.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Who changed what on a link, and when. */
@Component
public final class History {
  private static final int PAGE = 50;

  private final JdbcTemplate sql;
  private final Clock clock;

  /** One field's values around a change. One that was not set is left out. */
  @Schema(name = "FieldChange")
  public record FieldChange(@Nullable Object from, @Nullable Object to) {}

  /** One change. */
  @Schema(name = "HistoryEvent")
  public record Event(
      Instant at,
      @Schema(description = "The key's name.", example = "newsletter") String by,
      @Schema(allowableValues = {"created", "edited", "deleted", "restored"}) String action,
      Map<String, FieldChange> changes) {}

  /** Changes, newest first. */
  @Schema(name = "HistoryPage")
  public record Page(List<Event> items, @Nullable String nextCursor) {}

  History(JdbcTemplate sql, Clock clock) {
    this.sql = sql;
    this.clock = clock;
  }

  static ObjectNode difference(ObjectNode before, ObjectNode after) {
    ObjectNode difference = Json.MAPPER.createObjectNode();
    for (String name : before.deepCopy().setAll(after).propertyNames()) {
      if (!before.path(name).equals(after.path(name))) {
        difference.putPOJO(name, new FieldChange(before.get(name), after.get(name)));
      }
    }
    return difference;
  }

  void add(Link link, Caller caller, String action, ObjectNode changes) {
    sql.update(
        "insert into link_event (link_id, at, actor, action, changes) values (?, ?, ?, ?, ?::json)",
        link.id(),
        Times.toSql(clock.instant()),
        caller.name(),
        action,
        Json.MAPPER.writeValueAsString(changes));
  }

  void erase(Link link) {
    sql.update("delete from link_event where link_id = ?", link.id());
  }

  public Page of(Link link, Caller caller, @Nullable Long cursor) {
    boolean hideUrls =
        !caller.seesProtectedDestinations() && (link.options().protect() || wasEverProtected(link));
    List<Long> ids = new ArrayList<>();
    List<Event> events = new ArrayList<>();
    sql.query(
        "select * from link_event where link_id = ? and id < ? order by id desc limit ?",
        row -> {
          Map<String, FieldChange> changes =
              Json.MAPPER.readerForMapOf(FieldChange.class).readValue(row.getString("changes"));
          if (hideUrls) {
            changes.replace("url", new FieldChange(null, null));
          }
          ids.add(row.getLong("id"));
          events.add(
              new Event(
                  requireNonNull(Times.read(row, "at")),
                  row.getString("actor"),
                  row.getString("action"),
                  changes));
        },
        link.id(),
        requireNonNullElse(cursor, Long.MAX_VALUE),
        PAGE);
    if (events.size() == PAGE) {
      return new Page(events, ids.get(PAGE - 1).toString());
    }
    // The link's own row says this, so creating one writes no history.
    events.add(new Event(link.createdAt(), link.createdBy(), "created", Map.of()));
    return new Page(events, null);
  }

  /** An earlier destination stays hidden after the link has moved on and lost its protection. */
  private boolean wasEverProtected(Link link) {
    return !sql.queryForList(
            "select id from link_event where link_id = ? and coalesce(changes -> 'hasPassword',"
                + " changes -> 'maxVisits') is not null limit 1",
            link.id())
        .isEmpty();
  }
}
