package dev.terse.cli.check;

import static java.util.Objects.requireNonNullElse;

import dev.terse.cli.check.Verdict.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Gives each host one request at a time, with a pause after each, and gives up on a host that stays
 * busy or silent.
 *
 * <p>A host's queue is a chain of futures. A request takes a thread only when its turn has come, so
 * a host that has to be waited for does not hold up the others.
 */
final class HostQueues implements AutoCloseable {
  private static final int HOSTS_AT_ONCE = 16;
  private static final int MAX_FAILURES = 3;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /** A busy host that names no time gets this many pauses. */
  private static final int PAUSES_IF_BUSY = 10;

  private static final SiteResponse NOT_ASKED =
      SiteResponse.none(
          Reason.NOT_ASKED.because("The host was busy or silent before, so it was left alone."));

  private static final class Host {
    /** Completes when the last request in the queue and the pause after it are over. */
    private CompletableFuture<?> free = CompletableFuture.completedFuture(null);

    /** How many requests in a row have found it busy or silent. */
    private int failures;
  }

  private final Map<String, Host> hosts = new HashMap<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(HOSTS_AT_ONCE);
  private final Duration pause;
  private final Function<Duration, CompletableFuture<?>> timer;

  HostQueues(Duration pause) {
    this(
        pause,
        wait ->
            new CompletableFuture<Boolean>()
                .completeOnTimeout(true, wait.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** The timer returns a future that completes after the given time. */
  HostQueues(Duration pause, Function<Duration, CompletableFuture<?>> timer) {
    this.pause = pause;
    this.timer = timer;
  }

  /** Makes the request in its turn, and once more if the host says that it is busy. */
  CompletableFuture<SiteResponse> ask(String host, Supplier<SiteResponse> request) {
    return enqueue(host, request)
        .thenCompose(
            first ->
                first.reason() == Reason.BUSY
                    ? enqueue(host, request)
                        .thenApply(second -> second.equals(NOT_ASKED) ? first : second)
                    : CompletableFuture.completedFuture(first));
  }

  private synchronized CompletableFuture<SiteResponse> enqueue(
      String name, Supplier<SiteResponse> request) {
    Host host = hosts.computeIfAbsent(name, any -> new Host());
    CompletableFuture<SiteResponse> answer =
        host.free.thenApplyAsync(
            any -> hasGivenUp(name) ? NOT_ASKED : counted(host, request.get()), threads);
    host.free =
        answer.thenCompose(last -> timer.apply(hasGivenUp(name) ? Duration.ZERO : rest(last)));
    return answer;
  }

  private synchronized SiteResponse counted(Host host, SiteResponse answer) {
    if (answer.retryAfter() != null && answer.retryAfter().compareTo(LONGEST_WAIT) > 0) {
      host.failures = MAX_FAILURES;
    } else if (answer.reason() == Reason.BUSY || answer.reason() == Reason.NO_ANSWER) {
      host.failures++;
    } else {
      host.failures = 0;
    }
    return answer;
  }

  private Duration rest(SiteResponse last) {
    if (last.reason() == Reason.BUSY) {
      Duration asked = requireNonNullElse(last.retryAfter(), pause.multipliedBy(PAUSES_IF_BUSY));
      return asked.compareTo(pause) > 0 ? asked : pause;
    }
    boolean nothingSent =
        last.reason() == Reason.NOT_PUBLIC || last.reason() == Reason.NO_SUCH_HOST;
    return nothingSent ? Duration.ZERO : pause;
  }

  synchronized boolean hasGivenUp(String name) {
    Host host = hosts.get(name);
    return host != null && host.failures >= MAX_FAILURES;
  }

  /** Frees the memory of the hosts about which there is nothing to remember. */
  synchronized void forgetIdleHosts() {
    hosts.values().removeIf(host -> host.free.isDone() && host.failures == 0);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
