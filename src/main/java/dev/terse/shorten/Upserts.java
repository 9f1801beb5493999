package dev.terse.shorten;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Draft;
import dev.terse.link.ExternalIds;
import dev.terse.link.Link;
import dev.terse.link.LinkSummaries;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.link.Links;
import dev.terse.link.edit.LinkChange;
import dev.terse.link.edit.LinkEditor;
import dev.terse.link.settings.CheckedPatch;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes the link for an external ID, or edits the link that has the ID already. */
@Component
record Upserts(
    Drafts drafts,
    ShortenService service,
    ExternalIds externalIds,
    Links links,
    LinkSummaries summaries,
    LinkEditor editor,
    DestinationPolicy destinations,
    Domains domains,
    ChosenCodes chosen) {

  /** One request on its way to an outcome. */
  record Item(ExternalId id, ShortenRequest request, CheckedPatch patch, @Nullable String alias) {}

  /** Checks a request, and does the slow work on its password. Call it outside the transaction. */
  Item prepare(ShortenRequest request, Caller caller) {
    caller.need(Permission.EDIT, "upsert");
    String text = request.settings().externalId();
    if (text == null) {
      throw Problem.conflicting("externalId", "is required with %s", "upsert");
    }
    ExternalId id =
        requireNonNull(
            ExternalId.of(LinkSettings.ownedBy(caller.owner()).with(Setting.EXTERNAL_ID, text)));
    String hash = request.settings().given().contains(Setting.PASSWORD) ? presentHash(id) : null;
    String alias = request.alias() == null ? null : chosen.alias(request.alias());
    return new Item(id, request, request.settings().check(destinations, hash), alias);
  }

  private @Nullable String presentHash(ExternalId id) {
    Summary holder = summaries.of(externalIds.holders(List.of(id))).get(id);
    return holder == null ? null : holder.passwordHash();
  }

  /**
   * Stores items in the current transaction, and returns their outcomes in the same order. Each
   * round takes the first open item of each ID. An item stays open for the next round if it loses
   * the race to make its link, or if its link has lost the ID meanwhile.
   */
  List<Outcome> store(Caller caller, List<Item> items) {
    IdentityHashMap<Item, Outcome> outcomes = new IdentityHashMap<>();
    while (outcomes.size() < items.size()) {
      Map<ExternalId, Item> round = new LinkedHashMap<>();
      items.stream()
          .filter(item -> !outcomes.containsKey(item))
          .forEach(item -> round.putIfAbsent(item.id(), item));
      Map<ExternalId, Long> holders = externalIds.holders(round.keySet());
      Map<Boolean, List<Item>> held =
          round.values().stream()
              .collect(Collectors.partitioningBy(item -> holders.containsKey(item.id())));
      edit(caller, requireNonNull(held.get(true)), holders, outcomes);
      create(caller, requireNonNull(held.get(false)), outcomes);
    }
    return items.stream().map(item -> requireNonNull(outcomes.get(item))).toList();
  }

  /**
   * A link that would not change is not even locked, so a nightly run of unchanged items writes
   * nothing.
   */
  private void edit(
      Caller caller,
      List<Item> items,
      Map<ExternalId, Long> holders,
      IdentityHashMap<Item, Outcome> outcomes) {
    Map<Long, Link> stored = links.byId(holders.values());
    Map<Long, Item> changing = new HashMap<>();
    List<LinkChange> changes = new ArrayList<>();
    for (Item item : items) {
      Link link = requireNonNull(stored.get(holders.get(item.id())));
      LinkChange change =
          new LinkChange(
              new LinkChange.Chosen(link.id(), item.id(), null),
              LinkChange.Kind.EDIT,
              locked -> plan(item, locked),
              LinkChange.Alias.renaming(link, item.alias()));
      if (change.leavesAsItIs(link)) {
        outcomes.put(item, new Outcome.Stored(link, false));
      } else {
        changing.put(link.id(), item);
        changes.add(change);
      }
    }
    for (LinkEditor.Result result : editor.apply(caller, changes).values()) {
      if (result.chosen()) {
        outcomes.put(
            changing.get(result.link().id()),
            result.problem() == null
                ? new Outcome.Stored(result.link(), false)
                : new Outcome.Refused(result.problem()));
      }
    }
  }

  private LinkVersion plan(Item item, Link link) {
    String domain = item.request().domain();
    if (link.isDeleted()) {
      throw new Problem(
          ProblemType.CONFLICT,
          "externalId",
          "belongs to the deleted link "
              + domains.shortUrl(link.shortCode())
              + ". Restore that link to use it again, or erase it to free the ID");
    }
    if (domain != null && domains.named(domain).id() != link.domainId()) {
      throw new Problem(
          ProblemType.CONFLICT,
          "domain",
          "cannot change, and the link with this externalId is on "
              + domains.byId(link.domainId()).host());
    }
    return new LinkVersion(item.patch().applyTo(link.settings()), false);
  }

  private void create(Caller caller, List<Item> items, IdentityHashMap<Item, Outcome> outcomes) {
    List<Item> valid = new ArrayList<>();
    List<Draft> checked = new ArrayList<>();
    for (Item item : items) {
      try {
        checked.add(drafts.from(item.request(), caller, item.patch()));
        valid.add(item);
      } catch (Problem refused) {
        outcomes.put(item, new Outcome.Refused(refused));
      }
    }
    Iterator<Item> next = valid.iterator();
    for (Outcome outcome : service.store(checked)) {
      Item item = next.next();
      if (!(outcome instanceof Outcome.Refused refused && ExternalId.isTaken(refused.problem()))) {
        outcomes.put(item, outcome);
      }
    }
  }
}
