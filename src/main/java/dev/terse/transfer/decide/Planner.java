package dev.terse.transfer.decide;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.Code;
import dev.terse.link.ExternalIds;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkSummaries;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.link.Links;
import dev.terse.link.PathClaims;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.RequestMemory;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Looks up what the database knows about a batch of rows, and has {@link RowDecider} decide them.
 * It locks nothing.
 */
@Component
public record Planner(
    JdbcTemplate sql,
    Links links,
    LinkAccess access,
    LinkSummaries summaries,
    ExternalIds externalIds,
    Origins origins,
    PathClaims paths,
    Domains domains) {
  /**
   * One decision for each row.
   *
   * @param updateWouldMatter whether a row differs from a link that is left alone only because
   *     {@code update} is off
   * @param domains those of the rows, and of the stored links that they name
   */
  public record Plan(List<Decision> decisions, boolean updateWouldMatter, Set<Integer> domains) {}

  public FileClaims claimsOf(UUID job, ImportOptions options) {
    return new FileClaims(sql, options.dryRun() || options.update() ? job : null);
  }

  /**
   * Comparing rows with links that stay as they are is slow, so it is done only if {@code compare}
   * asks for it.
   */
  public Plan plan(
      List<Entry> rows,
      ImportOptions options,
      FileClaims earlier,
      boolean compare,
      Runnable checkpoint) {
    Map<RowKey, Holder> holders = storedHolders(rows, options.caller());
    List<Summary> stored =
        holders.values().stream().map(Holder::stored).filter(Objects::nonNull).toList();
    Stream<RowKey> updated = stored.stream().map(link -> RowKey.of(RowKey.Kind.UPDATED, link.id()));
    earlier.addTo(holders, Stream.concat(updated, rows.stream().flatMap(Planner::allKeys)));
    RowDecider decider = new RowDecider(options, holders, id -> domains.byId(id).host());
    Map<Integer, Problem> refusals =
        paths.refusals(rows.stream().map(row -> row.draft().claim(row.draft().code())).toList());
    List<Decision> decisions = new ArrayList<>();
    List<Decision.Change> changes = new ArrayList<>();
    for (Entry row : rows) {
      checkpoint.run();
      Decision decision = decider.decide(row, refusalOf(row, refusals.get(decisions.size())));
      Decision candidate = compare && !options.update() ? decider.asChange(row) : decision;
      if (candidate instanceof Decision.Change change) {
        changes.add(change);
      }
      decisions.add(decision);
    }
    earlier.remember(decider.claims());
    Set<Long> differing = differing(changes);
    decisions.replaceAll(
        decision ->
            decision instanceof Decision.Change change && !differing.contains(change.link().id())
                ? new Decision.Skip(change.entry(), change.link().code())
                : decision);
    Set<Integer> named =
        Stream.concat(
                rows.stream().map(row -> row.draft().domainId()),
                stored.stream().map(link -> link.code().domainId()))
            .collect(Collectors.toSet());
    return new Plan(decisions, !options.update() && !differing.isEmpty(), named);
  }

  /**
   * Decides the rows that write links again, after another writer has taken a key that they needed.
   * No earlier row of the file holds their keys.
   */
  public List<Decision> replan(List<Decision> stale, ImportOptions options) {
    Predicate<Decision> writes =
        decision ->
            decision instanceof Decision.Create
                || decision instanceof Decision.Change
                || decision instanceof Decision.AddCode;
    List<Entry> rows = stale.stream().filter(writes).map(Decision::entry).toList();
    Iterator<Decision> fresh =
        plan(rows, options, new FileClaims(sql, null), false, () -> {}).decisions().iterator();
    return stale.stream().map(decision -> writes.test(decision) ? fresh.next() : decision).toList();
  }

  /**
   * Decides rows that lead to other codes, once all other rows are written. A dry run has stored no
   * links, so it goes by the claims of its rows.
   */
  public Plan planAliases(
      List<Entry> rows, ImportOptions options, FileClaims earlier, Runnable checkpoint) {
    return plan(
        rows, options, options.dryRun() ? earlier : new FileClaims(sql, null), false, checkpoint);
  }

  /** What a new link for this row would meet, apart from a key that is taken. */
  private @Nullable Problem refusalOf(Entry row, @Nullable Problem ofPaths) {
    Problem refusal = access.refusalOf(row.draft());
    if (refusal != null || ofPaths != null) {
      return refusal != null ? refusal : ofPaths;
    }
    return row.externalId() == null ? null : externalIds.obstacle();
  }

  /**
   * A link that is hidden from the caller holds only its codes, and even those only against
   * somebody who could take them. Otherwise an import could try out its URL or its external ID.
   */
  private Map<RowKey, Holder> storedHolders(List<Entry> rows, Caller caller) {
    Map<RowKey, Holder> holders = new HashMap<>();
    BiConsumer<RowKey, Summary> add =
        (key, link) -> {
          if (!isHidden(link, caller)) {
            boolean managed = access.manages(caller, link);
            UUID url =
                key.kind() == RowKey.Kind.ORIGIN && link.deleted()
                    ? Digest.shortened("")
                    : link.url();
            holders.put(
                key,
                new Holder(link.open() || managed ? url : null, link.code().text(), link, managed));
          }
        };
    summaries
        .byCode(rows.stream().flatMap(Planner::keysOfAllCodes))
        .forEach(
            (key, link) -> {
              if (isHidden(link, caller) && domains.byId(key.domainId()).admits(caller)) {
                holders.put(RowKey.of(key), Holder.HIDDEN);
              }
              add.accept(RowKey.of(key), link);
            });
    List<ExternalId> ids = rows.stream().map(Entry::externalId).filter(Objects::nonNull).toList();
    summaries.of(externalIds.holders(ids)).forEach((id, link) -> add.accept(RowKey.of(id), link));
    List<Entry> codeless = rows.stream().filter(row -> row.code() == null).toList();
    Stream<Entry> former =
        rows.stream().map(Entry::former).filter(row -> row != null && row.code() == null);
    summaries
        .byReuseKey(
            codeless.stream().map(row -> row.draft().reuseKey()).filter(Objects::nonNull).toList())
        .forEach((key, link) -> add.accept(RowKey.of(RowKey.Kind.REUSE, key), link));
    origins
        .linksOf(Stream.concat(codeless.stream(), former).toList())
        .forEach(
            (origin, link) -> {
              // The caller's own import made this link, so there is nothing to guess.
              holders.put(RowKey.of(RowKey.Kind.ORIGIN, origin), Holder.HIDDEN);
              add.accept(RowKey.of(RowKey.Kind.ORIGIN, origin), link);
            });
    for (Entry row : rows) {
      String url = row.isFallback() ? row.fallbackOf(domains.byId(row.draft().domainId())) : null;
      if (url != null) {
        RowKey.lookUpsOf(row)
            .forEach(key -> holders.put(key, new Holder(Digest.shortened(url), null, null, false)));
      }
    }
    return holders;
  }

  /** On other domains, a row may be compared with a link that only a visit would show. */
  private boolean isHidden(Summary link, Caller caller) {
    int domainId = link.code().domainId();
    return domains.byId(domainId).isPrivate() && !access.sees(caller, domainId, link.owner());
  }

  private static Stream<ShortCode.Key> keysOfAllCodes(Entry row) {
    Stream<ShortCode> single =
        Stream.of(row.code(), row.aliasOf(), row.former() == null ? null : row.former().code());
    return Stream.concat(
            single.filter(Objects::nonNull),
            row.draft().past().otherCodes().stream().map(Code::shortCode))
        .flatMap(code -> code.visitKeys().stream());
  }

  private static Stream<RowKey> allKeys(Entry row) {
    return Stream.of(
            RowKey.lookUpsOf(row),
            RowKey.externalIdOf(row),
            RowKey.formerOf(row),
            keysOfAllCodes(row).map(RowKey::of))
        .flatMap(keys -> keys);
  }

  /** The IDs of the links that their rows would change, or be refused for trying. */
  private Set<Long> differing(List<Decision.Change> changes) {
    Set<Long> differing = new HashSet<>();
    for (List<Decision.Change> rest = changes; !rest.isEmpty(); ) {
      List<Decision.Change> page = RequestMemory.firstPage(rest, change -> change.link().bytes());
      Iterator<Link> loaded =
          links.page(page.stream().map(change -> change.link().id()).toList()).iterator();
      for (Decision.Change change : page) {
        if (change.entry().update().differsFrom(loaded.next().version())
            || !change.passwordAgrees()) {
          differing.add(change.link().id());
        }
      }
      rest = rest.subList(page.size(), rest.size());
    }
    return differing;
  }
}
