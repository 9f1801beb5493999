package dev.terse.link;

import dev.terse.platform.http.Permits;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.DatabaseFault;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs every transaction that makes or changes links, and keeps the order of their locks: first the
 * path lock, and then rows.
 *
 * <p>Whether a change needs the path lock is known only once its rows have been read. So work
 * starts without the lock, and takes it only if it is free. If it is not, the transaction rolls
 * back, and the work runs again in one that waits for the lock before it does anything else. No
 * transaction therefore waits for the path lock while it holds a row.
 */
@Component
public final class LinkTransactions {
  private static final int DEADLOCK_TRIES = 5;

  private final TransactionTemplate transaction;
  private final CodePaths paths;

  /**
   * Only one transaction can have the path lock, so the others wait here and hold no connection.
   */
  private final Permits pathWaiter = new Permits(1, Duration.ofSeconds(25));

  LinkTransactions(TransactionTemplate transaction, CodePaths paths) {
    this.transaction = transaction;
    this.paths = paths;
  }

  /**
   * The work may run more than once, so it must change nothing outside the database. A nested call
   * joins the outer transaction.
   */
  public <T> T run(Supplier<T> work) {
    if (TransactionSynchronizationManager.isActualTransactionActive()) {
      return work.get();
    }
    try {
      return retryingDeadlocks(work);
    } catch (CodePaths.LockBusy busy) {
      try (var unused = pathWaiter.take()) {
        return retryingDeadlocks(
            () -> {
              paths.awaitLock();
              return work.get();
            });
      }
    }
  }

  /**
   * A transaction that both inserts and edits, or that draws a code again, can still deadlock on a
   * unique index.
   */
  private <T> T retryingDeadlocks(Supplier<T> work) {
    for (int tries = 0; tries < DEADLOCK_TRIES; tries++) {
      try {
        return transaction.execute(status -> work.get());
      } catch (PessimisticLockingFailureException conflict) {
        // After a deadlock, the other transaction can now finish. After a time-out, it is still
        // there.
        if (DatabaseFault.of(conflict) == DatabaseFault.LOCKED) {
          throw conflict;
        }
      }
    }
    throw Problem.busy();
  }
}
