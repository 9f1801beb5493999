package dev.terse.link.edit;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Code;
import dev.terse.link.CodePaths;
import dev.terse.link.ExternalIds;
import dev.terse.link.Link;
import dev.terse.link.LinkEvent;
import dev.terse.link.LinkInserts;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.ChangeLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The one way to change a link. One transaction stores the change, writes its history, publishes
 * its event and logs it for the caches.
 */
@Component
public final class LinkEditor {
  /** A batch ends early once its settings, before and after, have this many characters. */
  private static final int BATCH_CHARS = 1 << 20;

  private final Links links;
  private final DestinationPolicy destinations;
  private final LinkFinder finder;
  private final LinkInserts inserts;
  private final CodePaths paths;
  private final ExternalIds externalIds;
  private final ChosenCodes chosen;
  private final Domains domains;
  private final History history;
  private final Audit audit;
  private final ChangeLog changes;
  private final TransactionTemplate transaction;
  private final ApplicationEventPublisher events;

  /**
   * What became of one link of a batch.
   *
   * @param matched false if it no longer matches the filter, and was left alone
   * @param after the same as {@code before} if nothing changed
   */
  public record Result(
      Link link,
      boolean matched,
      LinkVersion before,
      LinkVersion after,
      @Nullable Problem problem) {}

  /**
   * One link's edit among several.
   *
   * @param alias a checked code that the link is to show
   */
  public record Edit(long linkId, UnaryOperator<LinkSettings> settings, @Nullable String alias) {}

  /** What a batch does with the versions that are planned for its links. */
  public enum Mode {
    DRY_RUN,
    CHANGE,
    UNDO
  }

  /** Changes a locked link, and returns what changed, if anything did. */
  private interface Step extends Function<Link, Optional<LinkEvent.Changed>> {}

  LinkEditor(
      Links links,
      DestinationPolicy destinations,
      LinkFinder finder,
      LinkInserts inserts,
      CodePaths paths,
      ExternalIds externalIds,
      ChosenCodes chosen,
      Domains domains,
      History history,
      Audit audit,
      ChangeLog changes,
      TransactionTemplate transaction,
      ApplicationEventPublisher events) {
    this.links = links;
    this.destinations = destinations;
    this.finder = finder;
    this.inserts = inserts;
    this.paths = paths;
    this.externalIds = externalIds;
    this.chosen = chosen;
    this.domains = domains;
    this.history = history;
    this.audit = audit;
    this.changes = changes;
    this.transaction = transaction;
    this.events = events;
  }

  public Link edit(Caller caller, @Nullable String domain, String code, LinkPatch patch) {
    return edit(caller, domain, code, patch, null);
  }

  /** Also renames the link, if there is an alias. Its earlier code stays one of its codes. */
  public Link edit(
      Caller caller,
      @Nullable String domain,
      String code,
      LinkPatch patch,
      @Nullable String alias) {
    String name = alias == null ? null : chosen.alias(alias);
    UnaryOperator<LinkSettings> edit = patch.prepare(destinations);
    return editOne(caller, domain, code, link -> apply(caller, link, edit, name));
  }

  /**
   * Edits different links in the current transaction, each whole or not at all. The caller has
   * reserved their memory.
   *
   * @return the results in the same order
   */
  public List<Result> editAll(Caller caller, List<Edit> edits) {
    links.forget();
    Iterator<Link> locked = links.lock(edits.stream().map(Edit::linkId).toList()).iterator();
    List<Result> results = new ArrayList<>();
    List<LinkEvent.Changed> changed = new ArrayList<>();
    for (Edit edit : edits) {
      Link link = locked.next();
      LinkVersion before = link.version();
      Problem problem = null;
      try {
        apply(caller, notDeleted(Links.editable(caller, link)), edit.settings(), edit.alias())
            .ifPresent(changed::add);
      } catch (Problem refused) {
        problem = refused;
      }
      results.add(new Result(link, true, before, link.version(), problem));
    }
    record(caller, changed);
    return results;
  }

  /**
   * Applies the patch that a function makes from the settings that the link has once it is locked.
   */
  public Link edit(
      Caller caller,
      @Nullable String domain,
      String code,
      Function<LinkSettings, LinkPatch> patch) {
    return editOne(
        caller,
        domain,
        code,
        link -> apply(caller, link, patch.apply(link.settings()).prepare(destinations), null));
  }

  /**
   * Brings back the settings that a link had after a change in its history, apart from its owner,
   * its external ID and its password.
   */
  public Link revert(Caller caller, @Nullable String domain, String code, long version) {
    return editOne(
        caller,
        domain,
        code,
        link -> {
          LinkSettings earlier =
              LinkVersion.restoring(history.settingsAt(link, version), destinations)
                  .apply(link.settings());
          check(caller, link, earlier, null, new HashSet<>());
          return link.edit(earlier, null, link.code());
        });
  }

  /** Gives a link one more code, by default on its own domain. */
  public Link addCode(
      Caller caller,
      @Nullable String domain,
      String code,
      @Nullable String alias,
      @Nullable String aliasDomain) {
    String text = chosen.alias(alias);
    return editOne(
        caller,
        domain,
        code,
        link -> {
          int domainId = aliasDomain == null ? link.domainId() : domains.named(aliasDomain).id();
          return apply(
              caller, link, UnaryOperator.identity(), new Code(domainId, text, true), link.code());
        });
  }

  /**
   * Changes links in the current transaction, each whole or not at all. Deleted links can be
   * changed too.
   *
   * @param plan gives the version that a locked link is to have, or throws its problem
   * @return the results of as many leading links as fit in memory
   */
  public List<Result> changeAll(
      Caller caller,
      List<Long> ids,
      LinkFilter filter,
      Mode mode,
      Function<Link, LinkVersion> plan) {
    links.forget();
    List<Long> page = links.firstPage(ids);
    List<Link> locked = links.lock(page);
    Set<Long> matching = filter.isEverything() ? Set.copyOf(page) : finder.matching(filter, page);
    List<Result> results = new ArrayList<>();
    Set<ExternalId> claimed = new HashSet<>();
    List<LinkEvent.Changed> changed = new ArrayList<>();
    for (int i = 0, chars = 0; i < locked.size() && chars < BATCH_CHARS; i++) {
      Result result = decide(caller, locked.get(i), matching.contains(page.get(i)), plan, claimed);
      if (mode == Mode.CHANGE) {
        result.link().startLimitIfNew(result.after().settings());
      }
      if (mode != Mode.DRY_RUN) {
        result
            .link()
            .edit(result.after().settings(), null, result.link().code())
            .ifPresent(changed::add);
        result.link().setDeleted(result.after().deleted()).ifPresent(changed::add);
      }
      chars += result.before().settings().length() + result.after().settings().length();
      results.add(result);
    }
    record(caller, changed);
    return results;
  }

  private Result decide(
      Caller caller,
      Link link,
      boolean matches,
      Function<Link, LinkVersion> plan,
      Set<ExternalId> claimed) {
    LinkVersion before = link.version();
    try {
      LinkVersion after = matches ? plan.apply(Links.editable(caller, link)) : before;
      check(caller, link, after.settings(), null, claimed);
      return new Result(link, matches, before, after, null);
    } catch (Problem refused) {
      return new Result(link, true, before, before, refused);
    }
  }

  public Link setDeleted(Caller caller, @Nullable String domain, String code, boolean deleted) {
    return changeOne(caller, domain, code, link -> link.setDeleted(deleted));
  }

  public void erase(Caller caller, @Nullable String domain, String code) {
    changeOne(
        caller,
        domain,
        code,
        link -> {
          audit.record(caller, Audit.Action.LINK_ERASED, domains.shortUrl(link.shortCode()));
          return link.erase();
        });
  }

  private Optional<LinkEvent.Changed> apply(
      Caller caller, Link link, UnaryOperator<LinkSettings> edit, @Nullable String name) {
    if (name == null) {
      return apply(caller, link, edit, null, link.code());
    }
    Code wanted = new Code(link.domainId(), name, true);
    return apply(caller, link, edit, links.leadsTo(wanted.shortCode(), link) ? null : wanted, name);
  }

  private Optional<LinkEvent.Changed> apply(
      Caller caller,
      Link link,
      UnaryOperator<LinkSettings> edit,
      @Nullable Code added,
      String name) {
    LinkSettings edited = edit.apply(link.settings());
    if (added != null) {
      // A creation takes this lock before it inserts, so the same order here avoids a deadlock.
      paths.lock();
    }
    check(caller, link, edited, added, new HashSet<>());
    if (added != null && !inserts.insertCode(link, added)) {
      throw LinkInserts.aliasTaken();
    }
    link.startLimitIfNew(edited);
    return link.edit(edited, added, name);
  }

  private void check(
      Caller caller,
      Link link,
      LinkSettings edited,
      @Nullable Code added,
      Set<ExternalId> claimed) {
    if (!edited.owner().equals(link.settings().owner())) {
      caller.need(Permission.EDIT_ALL, "Changing owner");
    }
    List<ShortCode> addedCodes = added == null ? List.of() : List.of(added.shortCode());
    List<ShortCode> forwarding = new ArrayList<>(edited.forwardPath() ? addedCodes : List.of());
    if (edited.forwardPath() && !link.settings().forwardPath()) {
      link.codes().forEach(code -> forwarding.add(code.shortCode()));
    }
    Problem refusal =
        paths
            .claim(List.of(new CodePaths.Claim(addedCodes, forwarding, edited.owner(), caller)))
            .get(0);
    if (refusal != null) {
      throw refusal;
    }
    if (added != null && link.codes().size() >= Code.MAX_CODES) {
      throw new Problem(
          ProblemType.CONFLICT,
          "alias",
          "cannot be added, because the link has " + Code.MAX_CODES + " codes already");
    }
    externalIds.claim(link.settings(), edited, claimed);
  }

  private Link editOne(Caller caller, @Nullable String domain, String code, Step step) {
    return changeOne(caller, domain, code, link -> step.apply(notDeleted(link)));
  }

  private static Link notDeleted(Link link) {
    if (link.isDeleted()) {
      throw new Problem(ProblemType.CONFLICT, "This link is deleted. Restore it first.");
    }
    return link;
  }

  private static boolean changesPaths(LinkEvent.Changed change) {
    return change.before().forwardPath() != change.link().settings().forwardPath()
        || change.codesBefore() != change.link().codes().size();
  }

  private Link changeOne(Caller caller, @Nullable String domain, String code, Step step) {
    // The first check keeps a caller from waiting for the lock of a link that is not theirs.
    List<Long> id = List.of(Links.editable(caller, links.get(caller, domain, code)).id());
    return transaction.execute(
        status -> {
          Link link = Links.editable(caller, links.lock(id).get(0));
          record(caller, step.apply(link).stream().toList());
          return link;
        });
  }

  private void record(Caller caller, List<LinkEvent.Changed> changed) {
    if (!changed.isEmpty()) {
      paths.index(
          changed.stream().filter(LinkEditor::changesPaths).map(LinkEvent.Changed::link).toList());
      links.flush();
      history.add(caller, changed);
      changed.forEach(events::publishEvent);
      changes.record(
          ChangeLog.Topic.LINK,
          changed.stream()
              .flatMap(each -> each.link().codes().stream())
              .map(code -> code.shortCode().toString())
              .distinct()
              .toList());
    }
  }
}
