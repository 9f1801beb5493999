package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Permission;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domain;
import dev.terse.host.DomainRegistry;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.edit.LinkEditor;
import dev.terse.link.search.LinkFilter;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.RequestMemory;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Applies rows to what exists already: links with the same code, and the roots of domains. */
@Component
record Updates(
    Links links,
    LinkEditor editor,
    DestinationPolicy destinations,
    Domains domains,
    DomainRegistry registry) {

  /** Keeps the rows that would change their link, or be refused for trying. It locks nothing. */
  List<Batch.Match> differing(List<Batch.Match> matches) {
    List<Batch.Match> differing = new ArrayList<>();
    for (List<Batch.Match> rest = matches; !rest.isEmpty(); ) {
      List<Batch.Match> page = RequestMemory.firstPage(rest, match -> match.link().bytes());
      Iterator<Link> loaded =
          links.page(page.stream().map(match -> match.link().id()).toList()).iterator();
      for (Batch.Match match : page) {
        if (match.entry().update().differsFrom(loaded.next()) || !match.passwordAgrees()) {
          differing.add(match);
        }
      }
      rest = rest.subList(page.size(), rest.size());
    }
    return differing;
  }

  /** Changes the links of a batch's matches in the current transaction, and settles those rows. */
  void apply(Batch batch, ImportOptions options) {
    Map<Long, Batch.Match> byLink = new TreeMap<>();
    batch.matches.forEach(match -> byLink.put(match.link().id(), match));
    LinkEditor.Mode mode = options.dryRun() ? LinkEditor.Mode.DRY_RUN : LinkEditor.Mode.CHANGE;
    for (List<Long> ids = List.copyOf(byLink.keySet()); !ids.isEmpty(); ) {
      List<LinkEditor.Result> results =
          editor.changeAll(
              options.caller(),
              ids,
              LinkFilter.everything(options.caller()),
              mode,
              link -> {
                Batch.Match match = requireNonNull(byLink.get(link.id()));
                return match.entry().update().applyTo(link, match.passwordAgrees(), destinations);
              });
      for (LinkEditor.Result result : results) {
        Batch.Match match = requireNonNull(byLink.get(result.link().id()));
        if (result.problem() != null) {
          batch.reject(match.entry(), result.problem().getMessage());
        } else if (!result.after().equals(result.before())) {
          batch.settle(match.entry(), Result.Kind.UPDATED, match.link().code().text());
        }
      }
      ids = ids.subList(results.size(), ids.size());
    }
  }

  /**
   * A root is a setting of its domain. So it needs an admin, and is overwritten only by an update.
   */
  Result root(Entry entry, ImportOptions options) {
    Domain domain = domains.byId(entry.draft().domainId());
    String url = entry.draft().settings().url();
    String start = "This row is the root of " + domain.host();
    if (url.equals(domain.rootUrl())) {
      return Result.of(entry, Result.Kind.SKIPPED, null);
    } else if (!options.caller().can(Permission.ADMIN)) {
      return Result.rejected(entry.line(), start + ", which only an admin can set.");
    } else if (domain.rootUrl() != null && !options.update()) {
      return Result.rejected(
          entry.line(), start + ", which already leads elsewhere. Set update to change it.");
    }
    try {
      if (!options.dryRun()) {
        registry.edit(
            options.caller(),
            domain.host(),
            new DomainRegistry.Fallbacks(url, null, null),
            "rootUrl"::equals);
      }
      return Result.of(
          entry, domain.rootUrl() == null ? Result.Kind.IMPORTED : Result.Kind.UPDATED, null);
    } catch (Problem refused) {
      return Result.rejected(entry.line(), refused.getMessage());
    }
  }
}
