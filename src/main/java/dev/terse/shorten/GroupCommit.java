package dev.terse.shorten;

import static java.util.Objects.requireNonNull;

import dev.terse.platform.http.Problem;
import dev.terse.platform.store.DatabaseFault;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Lets requests that arrive together share one transaction, and so one wait for the disk. No
 * request waits for others to arrive: a group is whatever queued up during the previous commit.
 */
final class GroupCommit<I, O> implements AutoCloseable {
  private static final int MAX_GROUP = 256;
  private static final int MAX_WAIT_SECONDS = 10;

  private record Entry<I, O>(I item, CompletableFuture<O> result) {}

  private final Function<List<I>, List<O>> commit;

  /** Bounded by the number of worker threads, each of which waits for its one entry. */
  private final BlockingQueue<Entry<I, O>> queue = new LinkedBlockingQueue<>();

  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(new CustomizableThreadFactory("group-commit-"));

  /** Takes a function that stores items in one transaction, and returns a result for each. */
  GroupCommit(Function<List<I>, List<O>> commit) {
    this.commit = commit;
    writer.execute(this::write);
  }

  /** Returns once the item is committed. After a time-out it may still be. */
  O submit(I item) {
    Entry<I, O> entry = new Entry<>(item, new CompletableFuture<>());
    queue.add(entry);
    try {
      return entry.result().get(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException failed) {
      throw Problem.from(requireNonNull(failed.getCause()));
    } catch (InterruptedException | TimeoutException gaveUp) {
      queue.remove(entry);
      throw Problem.busy();
    }
  }

  private void write() {
    try {
      while (true) {
        List<Entry<I, O>> group = new ArrayList<>(List.of(queue.take()));
        queue.drainTo(group, MAX_GROUP - 1);
        store(group);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void store(List<Entry<I, O>> group) {
    try {
      Iterator<O> results = commit.apply(group.stream().map(Entry::item).toList()).iterator();
      group.forEach(entry -> entry.result().complete(results.next()));
    } catch (RuntimeException | Error failure) {
      // After an outage the commit may have gone through, so it must not be tried again.
      if (group.size() == 1 || DatabaseFault.explains(failure)) {
        group.forEach(entry -> entry.result().completeExceptionally(failure));
      } else {
        group.forEach(entry -> store(List.of(entry)));
      }
    }
  }

  @Override
  public void close() {
    writer.shutdownNow();
  }
}
