package dev.terse.platform.http;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Limits how many requests do one kind of work at once. The others wait in line, and then get 503.
 */
public final class Permits {
  private final Semaphore free;
  private final Duration patience;

  /** Closing it gives it back. */
  public interface Permit extends AutoCloseable {
    @Override
    void close();
  }

  public Permits(int count, Duration patience) {
    this.free = new Semaphore(count, true);
    this.patience = patience;
  }

  public Permit take() {
    try {
      if (free.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        return free::release;
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    throw Problem.busy();
  }
}
