package dev.terse.webhook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.terse.host.Domains;
import dev.terse.link.ClickTotals;
import dev.terse.link.Link;
import dev.terse.link.LinkEvent;
import dev.terse.link.Links;
import dev.terse.platform.store.DatabaseHealth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Adds up each link's new clicks, and turns the sums into events every few seconds. */
@Component
record ClickEvents(
    JdbcTemplate sql,
    TransactionTemplate transaction,
    DatabaseHealth database,
    Receivers receivers,
    Outbox outbox,
    Links links,
    Domains domains) {
  private static final int LINKS_AN_EVENT = 500;

  record Count(
      String shortUrl,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String externalId,
      long clicks) {}

  @EventListener
  void clicked(LinkEvent.Clicked clicked) {
    if (!receivers.of(Webhook.CLICKED).isEmpty()) {
      sql.update(
          """
          insert into webhook_click as old
          select id, sum(clicks) from unnest(?::bigint[], ?::bigint[]) u (id, clicks) where clicks > 0 group by 1
          on conflict (link_id) do update set clicks = old.clicks + excluded.clicks
          """,
          clicked.counts().stream().mapToLong(ClickTotals.Count::linkId).toArray(),
          clicked.counts().stream().mapToLong(ClickTotals.Count::clicks).toArray());
    }
  }

  @Scheduled(fixedDelay = 10, timeUnit = TimeUnit.SECONDS)
  void report() {
    database.whileUp(
        () -> {
          // Going on by ID ends the round even while new clicks keep coming.
          long after = 0;
          while (after >= 0 && !receivers.of(Webhook.CLICKED).isEmpty()) {
            long from = after;
            after = transaction.execute(status -> reportAfter(from));
          }
        });
  }

  /**
   * Reports the clicks of some links with higher IDs. Returns the last ID, or -1 if there were
   * none.
   */
  private long reportAfter(long after) {
    List<Long> ids =
        links.firstPage(
            sql.query(
                """
                select link_id from webhook_click where link_id > ? order by 1 limit ? for update skip locked
                """,
                (row, n) -> row.getLong(1),
                after,
                LINKS_AN_EVENT));
    if (ids.isEmpty()) {
      return -1;
    }
    Map<Long, Long> clicks = new HashMap<>();
    sql.query(
        "delete from webhook_click where link_id = any (?) returning link_id, clicks",
        row -> {
          clicks.put(row.getLong(1), row.getLong(2));
        },
        (Object) ids.toArray(Long[]::new));
    List<Link> clicked = links.page(ids);
    for (Webhook webhook : receivers.of(Webhook.CLICKED)) {
      List<Link> covered =
          clicked.stream().filter(link -> webhook.covers(link.settings())).toList();
      List<Count> counts = new ArrayList<>();
      for (Link link : covered) {
        String shortUrl = domains.shortUrl(link.shortCode());
        counts.add(
            new Count(
                shortUrl, link.settings().externalId(), requireNonNull(clicks.get(link.id()))));
      }
      if (!counts.isEmpty()) {
        List<Long> named = covered.stream().map(Link::id).toList();
        outbox.add(
            webhook.id(), List.of(outbox.event(Webhook.CLICKED, named, Map.of("links", counts))));
      }
    }
    return ids.get(ids.size() - 1);
  }
}
