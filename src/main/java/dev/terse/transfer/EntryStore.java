package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.link.Link;
import dev.terse.link.LinkErased;
import dev.terse.link.Links;
import dev.terse.link.LinksCreated;
import dev.terse.shorten.Fill;
import dev.terse.shorten.Outcome;
import dev.terse.shorten.ShortenService;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores a batch of entries in one transaction, each link with its clicks or not at all. */
@Component
final class EntryStore {
  private final Links links;
  private final ShortenService shortener;
  private final Fill fill;
  private final JdbcTemplate sql;
  private final TransactionTemplate transaction;
  private final ApplicationEventPublisher events;

  private record Made(Entry entry, Link link) {}

  EntryStore(
      Links links,
      ShortenService shortener,
      Fill fill,
      JdbcTemplate sql,
      TransactionTemplate transaction,
      ApplicationEventPublisher events) {
    this.links = links;
    this.shortener = shortener;
    this.fill = fill;
    this.sql = sql;
    this.transaction = transaction;
    this.events = events;
  }

  List<Result> store(List<Entry> entries) {
    List<Result> results = new ArrayList<>();
    List<Made> made = new ArrayList<>();
    transaction.executeWithoutResult(
        status -> {
          withCodes(
              entries.stream().filter(entry -> entry.draft().code() != null).toList(),
              made,
              results);
          withoutCodes(
              entries.stream().filter(entry -> entry.draft().code() == null).toList(),
              made,
              results);
          carryOver(made);
        });
    events.publishEvent(new LinksCreated(made.stream().map(Made::link).toList()));
    made.forEach(
        each -> results.add(Result.of(each.entry(), Result.Kind.IMPORTED, each.link().code())));
    return results;
  }

  @EventListener
  void erase(LinkErased event) {
    sql.update("delete from import_origin where link_id = ?", event.linkId());
  }

  private void withCodes(List<Entry> entries, List<Made> made, List<Result> results) {
    List<Made> candidates = entries.stream().map(entry -> new Made(entry, entry.link())).toList();
    Set<Link> inserted = links.insertUnlessTaken(candidates.stream().map(Made::link).toList());
    fill.tally(inserted);
    for (Made candidate : candidates) {
      if (inserted.contains(candidate.link())) {
        made.add(candidate);
      } else {
        results.add(
            Result.rejected(
                candidate.entry().line(),
                "The code "
                    + candidate.link().code()
                    + " was taken while this file was being imported."));
      }
    }
  }

  private void withoutCodes(List<Entry> entries, List<Made> made, List<Result> results) {
    if (entries.isEmpty()) {
      return;
    }
    // Claimed first, so that the same file on another node waits here and then makes nothing.
    Set<UUID> claimed =
        new HashSet<>(
            sql.queryForList(
                "insert into import_origin select digest, 0 from unnest(?::uuid[]) digest order by"
                    + " 1 on conflict do nothing returning digest",
                UUID.class,
                (Object) entries.stream().map(Entry::origin).toArray(UUID[]::new)));
    Map<Boolean, List<Entry>> won =
        entries.stream()
            .collect(Collectors.partitioningBy(entry -> claimed.contains(entry.origin())));
    requireNonNull(won.get(false))
        .forEach(entry -> results.add(Result.of(entry, Result.Kind.SKIPPED, null)));
    List<Entry> mine = requireNonNull(won.get(true));
    List<Link> stored = new ArrayList<>();
    for (Outcome outcome : shortener.store(mine.stream().map(Entry::draft).toList())) {
      Entry entry = mine.get(stored.size());
      Link link = outcome.orThrow().link();
      stored.add(link);
      if (outcome.orThrow().created()) {
        made.add(new Made(entry, link));
      } else {
        results.add(Result.of(entry, Result.Kind.SKIPPED, link.code()));
      }
    }
    sql.update(
        "insert into import_origin select * from unnest(?::uuid[], ?::bigint[]) on conflict"
            + " (digest) do update set link_id = excluded.link_id",
        mine.stream().map(Entry::origin).toArray(UUID[]::new),
        stored.stream().mapToLong(Link::id).toArray());
  }

  private void carryOver(List<Made> made) {
    List<Made> clicked =
        made.stream().filter(each -> each.entry().clicks() + each.entry().botClicks() > 0).toList();
    sql.update(
        "insert into link_total select * from unnest(?::bigint[], ?::bigint[], ?::bigint[])",
        clicked.stream().mapToLong(each -> each.link().id()).toArray(),
        clicked.stream().mapToLong(each -> each.entry().clicks()).toArray(),
        clicked.stream().mapToLong(each -> each.entry().botClicks()).toArray());
    sql.batchUpdate(
        "update link set disabled = ?, deleted = ?, visits = ? where id = ?",
        made.stream()
            .filter(
                each ->
                    each.entry().disabled()
                        || each.entry().deleted()
                        || each.entry().visitsSpent() > 0)
            .map(
                each ->
                    new Object[] {
                      each.entry().disabled(),
                      each.entry().deleted(),
                      each.entry().visitsSpent(),
                      each.link().id()
                    })
            .toList());
  }
}
