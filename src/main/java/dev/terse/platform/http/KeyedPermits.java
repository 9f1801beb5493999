package dev.terse.platform.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;

/** Gives each key a few permits of its own, so that a flood under one key waits only for itself. */
public final class KeyedPermits<K> {
  private static final int SHORT_LINE = 16;
  private static final Duration STUCK = Duration.ofSeconds(2);

  /** A line lasts while somebody waits in it, or holds one of its permits. */
  private final LoadingCache<K, Line> lines;

  private static final class Line {
    private final Permits permits;
    private volatile long movedAt = System.nanoTime();

    Line(int permits) {
      this.permits = new Permits(permits, Duration.ZERO);
    }
  }

  public KeyedPermits(int forEachKey) {
    lines =
        Caffeine.newBuilder()
            .weakValues()
            .executor(Runnable::run)
            .build(key -> new Line(forEachKey));
  }

  /**
   * Each waiting request holds a thread. So if the line is long, a request waits only while the
   * line moves.
   */
  public Permits.Permit take(K key, Duration patience) {
    Line line = lines.get(key);
    Permits.Permit permit =
        line.permits.take(
            line.permits.waiting() < SHORT_LINE
                ? patience
                : STUCK.minusNanos(System.nanoTime() - line.movedAt));
    line.movedAt = System.nanoTime();
    return () -> {
      line.movedAt = System.nanoTime();
      permit.close();
    };
  }
}
