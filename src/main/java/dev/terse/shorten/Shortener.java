package dev.terse.shorten;

import dev.terse.access.Caller;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.link.Draft;
import dev.terse.store.ChangeLog;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Takes requests for links to {@link ShortenService}, each in the right kind of transaction. */
@Component
public final class Shortener implements AutoCloseable {
  static final int MAX_BULK = 1000;
  private static final int DEADLOCK_TRIES = 5;

  private final ShortenService service;
  private final Drafts drafts;
  private final Idempotency idempotency;
  private final TransactionTemplate transaction;
  private final ChangeLog changes;
  private final ShortenMetrics metrics;
  private final GroupCommit<Draft, Outcome> singles;

  /** More bulk requests at once would only take the connections and memory that visits need. */
  private final Semaphore bulkTurns =
      new Semaphore(Math.min(4, Runtime.getRuntime().availableProcessors()), true);

  Shortener(
      ShortenService service,
      Drafts drafts,
      Idempotency idempotency,
      TransactionTemplate transaction,
      ChangeLog changes,
      ShortenMetrics metrics) {
    this.service = service;
    this.drafts = drafts;
    this.idempotency = idempotency;
    this.transaction = transaction;
    this.changes = changes;
    this.metrics = metrics;
    this.singles = new GroupCommit<>(group -> commit(() -> service.store(group)));
  }

  /** Makes one link, or throws the problem. */
  public Outcome.Stored one(Caller caller, JsonNode fields, @Nullable String idempotencyKey) {
    Outcome outcome;
    try {
      Draft draft = drafts.from(fields, caller);
      outcome =
          idempotencyKey == null
              ? singles.submit(draft)
              : commit(
                      () ->
                          idempotency.once(
                              caller.owner(),
                              idempotencyKey,
                              fields,
                              () -> service.store(List.of(draft))))
                  .get(0);
    } catch (RuntimeException failure) {
      outcome = new Outcome.Refused(Problem.from(failure));
    }
    metrics.answered(outcome);
    return outcome.orThrow();
  }

  /** Makes many links in one transaction. An item that is refused does not stop the others. */
  List<Outcome> many(Caller caller, JsonNode items, @Nullable String idempotencyKey)
      throws InterruptedException {
    if (!items.isArray() || items.size() > MAX_BULK) {
      throw new Problem(
          ProblemType.INVALID_REQUEST, "The body must be a JSON array of at most 1,000 objects.");
    }
    if (!bulkTurns.tryAcquire(10, TimeUnit.SECONDS)) {
      throw Problem.busy();
    }
    try {
      List<Draft> valid = new ArrayList<>();
      SortedMap<Integer, Outcome> refused = new TreeMap<>();
      for (int i = 0; i < items.size(); i++) {
        try {
          valid.add(drafts.from(items.get(i), caller));
        } catch (Problem problem) {
          refused.put(i, new Outcome.Refused(problem));
        }
      }
      Supplier<List<Outcome>> work =
          () -> {
            List<Outcome> outcomes = new ArrayList<>(service.store(valid));
            refused.forEach(outcomes::add);
            return outcomes;
          };
      List<Outcome> outcomes =
          commit(
              idempotencyKey == null
                  ? work
                  : () -> idempotency.once(caller.owner(), idempotencyKey, items, work));
      outcomes.forEach(metrics::answered);
      return outcomes;
    } finally {
      bulkTurns.release();
    }
  }

  /**
   * Two transactions that both draw again in a crowded space can deadlock; one then starts over.
   */
  private List<Outcome> commit(Supplier<List<Outcome>> work) {
    for (int tries = 1; ; tries++) {
      if (changes.databaseIsAway()) {
        throw Problem.databaseAway();
      }
      try {
        return transaction.execute(status -> work.get());
      } catch (PessimisticLockingFailureException deadlock) {
        if (tries == DEADLOCK_TRIES) {
          throw Problem.busy();
        }
      }
    }
  }

  @Override
  public void close() {
    singles.close();
  }
}
