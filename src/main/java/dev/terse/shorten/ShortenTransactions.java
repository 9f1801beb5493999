package dev.terse.shorten;

import dev.terse.access.Caller;
import dev.terse.access.RateLimits;
import dev.terse.link.Draft;
import dev.terse.link.LinkTransactions;
import dev.terse.link.OldestLinks;
import dev.terse.platform.http.KeyedPermits;
import dev.terse.platform.http.Permits;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.DatabaseFault;
import dev.terse.platform.store.DatabaseHealth;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Runs {@link ShortenService} in the right kind of transaction: a shared one for single requests,
 * and a separate one for a bulk, an upsert or an idempotent request. Requests come as suppliers, so
 * that one which cannot be read is counted and answered like any other refusal.
 */
@Component
public final class ShortenTransactions implements AutoCloseable {

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final ShortenService service;
  private final Drafts drafts;
  private final Upserts upserts;
  private final OldestLinks oldest;
  private final Idempotency idempotency;
  private final LinkTransactions transactions;
  private final DatabaseHealth database;
  private final ShortenMetrics metrics;
  private final RateLimits limits;
  private final GroupCommit<Draft, Outcome> singles;

  /**
   * Links that may wait for the path lock have their own thread, so that no plain link waits behind
   * them.
   */
  private final GroupCommit<Draft, Outcome> singlesWithPaths;

  /** More bulk requests at once would only take the connections and memory that visits need. */
  private final Permits bulks =
      new Permits(Math.min(4, Runtime.getRuntime().availableProcessors()), PATIENCE);

  private final KeyedPermits<String> sameUrl = new KeyedPermits<>(1);

  ShortenTransactions(
      ShortenService service,
      Drafts drafts,
      Upserts upserts,
      OldestLinks oldest,
      Idempotency idempotency,
      LinkTransactions transactions,
      DatabaseHealth database,
      ShortenMetrics metrics,
      RateLimits limits) {
    this.service = service;
    this.drafts = drafts;
    this.upserts = upserts;
    this.oldest = oldest;
    this.idempotency = idempotency;
    this.transactions = transactions;
    this.database = database;
    this.metrics = metrics;
    this.limits = limits;
    this.singles = new GroupCommit<>(group -> commit(() -> service.store(group)));
    this.singlesWithPaths = new GroupCommit<>(group -> commit(() -> service.store(group)));
  }

  /** Makes one link, or throws the problem. */
  public Outcome.Stored one(Caller caller, Supplier<ShortenRequest> request) {
    return one(caller, request, () -> null);
  }

  /** The attempt is read after the rate limit, because its digest may be slow. */
  Outcome.Stored one(
      Caller caller,
      Supplier<ShortenRequest> request,
      Supplier<Idempotency.@Nullable Attempt> attempt) {
    limits.creation(caller);
    Idempotency.Attempt keyed = attempt.get();
    return counted(() -> store(caller, request.get(), keyed));
  }

  /**
   * Makes one link, unless the caller has an active, unprotected one to that URL. Equal requests to
   * this node take turns, so that the second finds the link of the first.
   */
  public Outcome.Stored oneUnlessShortened(Caller caller, Supplier<ShortenRequest> request) {
    limits.creation(caller);
    return counted(
        () -> {
          Draft draft = drafts.from(request.get(), caller);
          try (var unused = sameUrl.take(caller.owner() + " " + draft.settings().url(), PATIENCE)) {
            requireDatabase();
            return oldest
                .like(draft)
                .<Outcome>map(link -> new Outcome.Stored(link, false))
                .orElseGet(() -> submit(draft));
          }
        });
  }

  private Outcome.Stored counted(Supplier<Outcome> work) {
    Outcome outcome;
    try {
      outcome = work.get();
    } catch (RuntimeException failure) {
      outcome = new Outcome.Refused(Problem.from(failure));
    }
    metrics.answered(outcome);
    return outcome.orThrow();
  }

  private Outcome submit(Draft draft) {
    return (draft.touchesPaths() ? singlesWithPaths : singles).submit(draft);
  }

  private Outcome store(
      Caller caller, ShortenRequest request, Idempotency.@Nullable Attempt attempt) {
    if (attempt == null && !request.upserts()) {
      return submit(drafts.from(request, caller));
    }
    Work work = new Work(caller);
    work.add(request);
    return work.run(attempt).get(0);
  }

  /** Makes many links in one transaction. An item that is refused does not stop the others. */
  List<Outcome> many(
      Caller caller,
      List<Supplier<ShortenRequest>> items,
      Supplier<Idempotency.@Nullable Attempt> attempt) {
    limits.creation(caller);
    Idempotency.Attempt keyed = attempt.get();
    try (var unused = bulks.take()) {
      Work work = new Work(caller);
      for (Supplier<ShortenRequest> item : items) {
        try {
          work.add(item.get());
        } catch (Problem problem) {
          work.refuse(problem);
        }
      }
      List<Outcome> outcomes = work.run(keyed);
      outcomes.forEach(metrics::answered);
      return outcomes;
    }
  }

  /** The checked items of one request, each under its position. */
  private final class Work {
    private final Caller caller;
    private final SortedMap<Integer, Draft> plain = new TreeMap<>();
    private final SortedMap<Integer, Upserts.Item> upserted = new TreeMap<>();
    private final SortedMap<Integer, Outcome> refused = new TreeMap<>();

    Work(Caller caller) {
      this.caller = caller;
    }

    void add(ShortenRequest request) {
      if (request.upserts()) {
        upserted.put(size(), upserts.prepare(request, caller));
      } else {
        plain.put(size(), drafts.from(request, caller));
      }
    }

    void refuse(Problem problem) {
      refused.put(size(), new Outcome.Refused(problem));
    }

    List<Outcome> run(Idempotency.@Nullable Attempt attempt) {
      return commit(() -> idempotency.once(caller.owner(), attempt, this::store));
    }

    private List<Outcome> store() {
      SortedMap<Integer, Outcome> outcomes = new TreeMap<>(refused);
      Iterator<Outcome> made = service.store(List.copyOf(plain.values())).iterator();
      plain.keySet().forEach(position -> outcomes.put(position, made.next()));
      Iterator<Outcome> applied = upserts.store(caller, List.copyOf(upserted.values())).iterator();
      upserted.keySet().forEach(position -> outcomes.put(position, applied.next()));
      return List.copyOf(outcomes.values());
    }

    private int size() {
      return plain.size() + upserted.size() + refused.size();
    }
  }

  private List<Outcome> commit(Supplier<List<Outcome>> work) {
    requireDatabase();
    return transactions.run(work);
  }

  private void requireDatabase() {
    if (database.isDown()) {
      throw Problem.of(DatabaseFault.UNREACHABLE);
    }
  }

  @Override
  public void close() {
    singles.close();
    singlesWithPaths.close();
  }
}
