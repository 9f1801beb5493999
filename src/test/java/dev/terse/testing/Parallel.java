package dev.terse.testing;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs calls at the same moment. */
public final class Parallel {
  private Parallel() {}

  public static <T> List<T> run(int calls, IntFunction<T> call) {
    ExecutorService threads = Executors.newFixedThreadPool(calls);
    Phaser start = new Phaser(calls);
    try {
      return IntStream.range(0, calls)
          .mapToObj(
              n ->
                  CompletableFuture.supplyAsync(
                      () -> {
                        start.arriveAndAwaitAdvance();
                        return call.apply(n);
                      },
                      threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } finally {
      threads.shutdownNow();
    }
  }

  public static Map<Integer, Long> statuses(List<Reply> replies) {
    return replies.stream().collect(Collectors.groupingBy(Reply::status, Collectors.counting()));
  }
}
