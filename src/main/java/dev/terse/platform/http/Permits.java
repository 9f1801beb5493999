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

  int waiting() {
    return free.getQueueLength();
  }

  public Permit take() {
    return take(patience);
  }

  public Permit take(Duration wait) {
    try {
      if (free.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS)) {
        return free::release;
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    throw Problem.busy();
  }
}
