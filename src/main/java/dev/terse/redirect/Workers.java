package dev.terse.redirect;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * The threads for requests that must wait. Visits and API calls each have their own, so that a
 * flood of one cannot hold up the other, and a full queue refuses at once.
 */
@Component
final class Workers implements AutoCloseable {
  final ExecutorService visits = pool("visit-", 32, 1024);
  final ExecutorService api = pool("api-", 64, 256);

  /** For health checks and scrapes, which matter most when the others are full. */
  final ExecutorService operations = pool("operations-", 4, 64);

  private static ExecutorService pool(String name, int threads, int queue) {
    var pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(queue),
            new CustomizableThreadFactory(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public void close() {
    Stream.of(visits, api, operations).forEach(ExecutorService::shutdownNow);
  }
}
