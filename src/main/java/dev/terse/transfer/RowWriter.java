package dev.terse.transfer;

import static dev.terse.transfer.Result.Kind.IMPORTED;
import static dev.terse.transfer.Result.Kind.SKIPPED;
import static dev.terse.transfer.Result.Kind.UPDATED;
import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.DomainRegistry;
import dev.terse.host.Domains;
import dev.terse.link.Draft;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.link.LinkTransactions;
import dev.terse.link.edit.LinkChange;
import dev.terse.link.edit.LinkEditor;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.shorten.Outcome;
import dev.terse.shorten.ShortenService;
import dev.terse.transfer.decide.Decision;
import dev.terse.transfer.decide.Origins;
import dev.terse.transfer.decide.Planner;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Carries out the decisions of an import. Only this class writes links or settings of domains for
 * one.
 */
@Component
record RowWriter(
    LinkTransactions transactions,
    Planner planner,
    ShortenService shortener,
    LinkEditor editor,
    Origins origins,
    DestinationPolicy destinations,
    Domains domains,
    DomainRegistry registry) {
  private static final int TRIES = 5;

  /**
   * Writes a batch in one transaction. If another writer has taken a code, an external ID or an
   * origin since the rows were decided, it rolls back and decides them again.
   *
   * @param report gets one result for each decision, before the commit
   */
  void write(List<Decision> planned, ImportOptions options, Consumer<List<Result>> report) {
    List<Decision> decisions = planned;
    for (int tries = 1; ; tries++) {
      try {
        attempt(decisions, options, tries == TRIES, report);
        return;
      } catch (Problem refused) {
        if (tries == TRIES || !isLostRace(refused)) {
          throw refused;
        }
        decisions = planner.replan(decisions, options);
      }
    }
  }

  private static boolean isLostRace(Problem problem) {
    return problem.is(ProblemType.ALIAS_TAKEN) || ExternalId.isTaken(problem);
  }

  private void attempt(
      List<Decision> decisions,
      ImportOptions options,
      boolean last,
      Consumer<List<Result>> report) {
    transactions.run(
        () -> {
          Results results = new Results(last);
          only(Decision.Reject.class, decisions)
              .forEach(reject -> results.reject(reject.entry(), reject.cause()));
          only(Decision.Dangle.class, decisions)
              .forEach(alias -> results.reject(alias.entry(), alias.rejected().cause()));
          only(Decision.SetFallback.class, decisions)
              .forEach(row -> setFallback(row, options, results));
          change(only(Decision.Change.class, decisions), options, results);
          addCodes(only(Decision.AddCode.class, decisions), options, results);
          List<Entry> fresh =
              only(Decision.Create.class, decisions).stream().map(Decision::entry).toList();
          if (options.dryRun()) {
            fresh.forEach(row -> results.settle(row, IMPORTED, row.code()));
          } else {
            // Chosen codes go first, so that no drawn code of this batch can take one.
            create(fresh.stream().filter(row -> row.code() != null).toList(), results);
            createOnce(fresh.stream().filter(row -> row.code() == null).toList(), results);
          }
          skipTheRest(decisions, results);
          report.accept(
              decisions.stream()
                  .map(decision -> requireNonNull(results.byRow.get(decision.entry())))
                  .toList());
          return true;
        });
  }

  private static <T> List<T> only(Class<T> kind, List<Decision> decisions) {
    return decisions.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private void setFallback(Decision.SetFallback fallback, ImportOptions options, Results results) {
    Draft draft = fallback.entry().draft();
    try {
      if (!options.dryRun()) {
        registry.edit(
            options.caller(),
            domains.byId(draft.domainId()).host(),
            Map.of(fallback.entry().fallbackName(), draft.settings().url()));
      }
      results.settle(fallback.entry(), fallback.replaces() ? UPDATED : IMPORTED, null);
    } catch (Problem refused) {
      results.reject(fallback.entry(), refused.getMessage());
    }
  }

  private void change(List<Decision.Change> changes, ImportOptions options, Results results) {
    Map<Long, Entry> rows =
        changes.stream().collect(Collectors.toMap(change -> change.link().id(), Decision::entry));
    Consumer<LinkEditor.Result> settle =
        result -> {
          Entry row = requireNonNull(rows.get(result.link().id()));
          if (!result.chosen()) {
            results.refuse(row, ExternalId.taken());
          } else if (result.problem() != null) {
            results.reject(row, result.problem().getMessage());
          } else {
            results.settle(
                row,
                result.changed() ? UPDATED : SKIPPED,
                result.link().codes().get(0).shortCode());
          }
        };
    editor.apply(
        options.caller(),
        changes.stream().map(this::linkChange).toList(),
        options.dryRun(),
        page -> page.forEach(settle));
  }

  private LinkChange linkChange(Decision.Change change) {
    Entry row = change.entry();
    LinkChange.Chosen chosen =
        new LinkChange.Chosen(
            change.link().id(), row.code() == null ? row.externalId() : null, null);
    return new LinkChange(
        chosen,
        LinkChange.Kind.EDIT,
        link -> row.update().applyTo(link.version(), change.passwordAgrees(), destinations),
        null);
  }

  /** The codes are for different links. */
  private void addCodes(List<Decision.AddCode> additions, ImportOptions options, Results results) {
    Map<Long, Entry> rows = new HashMap<>();
    List<LinkChange> changes = new ArrayList<>();
    for (Decision.AddCode addition : additions) {
      Entry row = addition.entry();
      results.settle(row, IMPORTED, row.code());
      if (addition.link() != null) {
        rows.put(addition.link().id(), row);
        changes.add(LinkChange.adding(addition.link().id(), row.firstCode()));
      }
    }
    Consumer<LinkEditor.Result> refuse =
        result -> {
          if (result.problem() != null) {
            results.refuse(requireNonNull(rows.get(result.link().id())), result.problem());
          }
        };
    editor.apply(options.caller(), changes, options.dryRun(), page -> page.forEach(refuse));
  }

  private void create(List<Entry> rows, Results results) {
    Iterator<Outcome> outcomes =
        shortener.store(rows.stream().map(Entry::draft).toList()).iterator();
    for (Entry row : rows) {
      if (outcomes.next() instanceof Outcome.Refused refused) {
        results.refuse(row, refused.problem());
      } else {
        results.settle(row, IMPORTED, row.code());
      }
    }
  }

  /** Makes the links of rows that have no code, and remembers them. */
  private void createOnce(List<Entry> rows, Results results) {
    if (rows.isEmpty()) {
      return;
    }
    List<Outcome.Stored> made =
        shortener.store(rows.stream().map(Entry::draft).toList()).stream()
            .map(Outcome::orThrow)
            .toList();
    if (!origins.storeUnlessTaken(rows, made.stream().map(stored -> stored.link().id()).toList())) {
      throw new Problem(ProblemType.ALIAS_TAKEN, "Another import has just stored the same rows.");
    }
    for (int i = 0; i < rows.size(); i++) {
      results.settle(
          rows.get(i), made.get(i).created() ? IMPORTED : SKIPPED, made.get(i).link().shortCode());
    }
  }

  /**
   * A row with no code gets that of the link which was made for an equal row, if there is one yet.
   */
  private void skipTheRest(List<Decision> decisions, Results results) {
    only(Decision.Skip.class, decisions).stream()
        .filter(skip -> !skip.waitsForEarlierRows())
        .forEach(skip -> results.settle(skip.entry(), SKIPPED, skip.code()));
    List<Entry> repeats =
        decisions.stream()
            .map(Decision::entry)
            .filter(row -> !results.byRow.containsKey(row))
            .toList();
    Map<UUID, Summary> made = origins.linksOf(repeats);
    for (Entry row : repeats) {
      Summary link = made.get(row.origin());
      results.settle(row, SKIPPED, link == null ? null : link.code());
    }
  }

  /**
   * The results of one attempt. Equal rows are different rows, so they are told apart by identity.
   */
  private static final class Results {
    final IdentityHashMap<Entry, Result> byRow = new IdentityHashMap<>();
    private final boolean lastAttempt;

    Results(boolean lastAttempt) {
      this.lastAttempt = lastAttempt;
    }

    void settle(Entry row, Result.Kind kind, @Nullable ShortCode code) {
      byRow.put(
          row,
          code == null
              ? new Result(row.line(), kind, row.draft().domainId(), null, null)
              : new Result(row.line(), kind, code.domainId(), code.text(), null));
    }

    void reject(Entry row, @Nullable String cause) {
      byRow.put(row, Result.rejected(row.line(), cause));
    }

    void refuse(Entry row, Problem problem) {
      if (isLostRace(problem) && !lastAttempt) {
        throw problem;
      }
      reject(row, new Decision.Reject(row, problem).cause());
    }
  }
}
