package dev.terse.webhook;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.terse.platform.store.DatabaseHealth;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Delivers the outbox. Each webhook with due events gets a thread of its own, so a slow receiver
 * delays no other. No transaction or database connection is held while a receiver is being asked.
 */
@Component
final class Deliveries implements DisposableBean {
  /** The most requests that one receiver gets at a time. */
  static final int LANES = 8;

  /** A batch starts no request after this time. */
  private static final Duration BATCH_TIME = Duration.ofSeconds(2);

  /** Long enough for a batch's last request and for storing the results. */
  private static final Duration LEASE = BATCH_TIME.plus(Sender.TIMEOUT).plusSeconds(3);

  private final Receivers receivers;
  private final Outbox outbox;
  private final Sender sender;
  private final Backlog backlog;
  private final DatabaseHealth database;
  private final Set<UUID> busy = ConcurrentHashMap.newKeySet();
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new CustomizableThreadFactory("webhook-"));

  Deliveries(
      Receivers receivers, Outbox outbox, Sender sender, Backlog backlog, DatabaseHealth database) {
    this.receivers = receivers;
    this.outbox = outbox;
    this.sender = sender;
    this.backlog = backlog;
    this.database = database;
  }

  @Scheduled(fixedDelay = 500)
  void wake() {
    for (Webhook webhook : receivers.all()) {
      if (busy.add(webhook.id())) {
        workers.execute(
            () -> {
              try {
                database.whileUp(() -> drain(webhook.id()));
              } finally {
                busy.remove(webhook.id());
              }
            });
      }
    }
  }

  /**
   * Goes on while the receiver takes events. So a dead one gets only a few attempts at each
   * wake-up, however long its backlog is.
   */
  private void drain(UUID webhook) {
    boolean more = true;
    while (more && !workers.isShutdown()) {
      Outbox.Batch batch = outbox.lease(webhook, LEASE);
      if (batch == null) {
        return;
      }
      Queue<Hold> holds = new ConcurrentLinkedQueue<>();
      List<Attempt> attempts = send(batch, holds);
      outbox.settle(
          batch, attempts, holds.stream().max(Comparator.comparing(Hold::until)).orElse(null));
      attempts.forEach(backlog::count);
      more = attempts.stream().anyMatch(attempt -> attempt.ended(Attempt.DELIVERED));
    }
  }

  /**
   * One link's events share a lane, and so keep their order unless one fails. A lane stops at its
   * first failure, and all stop once the receiver has asked for a hold.
   */
  private List<Attempt> send(Outbox.Batch batch, Queue<Hold> holds) {
    long deadline = System.nanoTime() + BATCH_TIME.toNanos();
    BooleanSupplier open =
        () -> System.nanoTime() - deadline < 0 && holds.isEmpty() && !workers.isShutdown();
    Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
    Map<Long, CompletableFuture<Boolean>> lanes = new HashMap<>();
    for (Outbox.Waiting event : batch.events()) {
      long lane = event.linkId() % LANES;
      Supplier<CompletableFuture<Boolean>> send =
          () ->
              sender
                  .send(batch.webhook(), event, holds::add)
                  .thenApply(attempt -> attempts.add(attempt) && attempt.ended(Attempt.DELIVERED));
      lanes.put(
          lane,
          lanes
              .getOrDefault(lane, completedFuture(true))
              .thenCompose(
                  going -> going && open.getAsBoolean() ? send.get() : completedFuture(false)));
    }
    lanes.values().forEach(CompletableFuture::join);
    return List.copyOf(attempts);
  }

  /** Waits a little for requests that are under way, so that a normal stop repeats few events. */
  @Override
  public void destroy() throws InterruptedException {
    workers.shutdown();
    workers.awaitTermination(2, TimeUnit.SECONDS);
  }
}
