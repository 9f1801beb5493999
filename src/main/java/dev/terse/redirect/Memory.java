package dev.terse.redirect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * What one node remembers of links, and of when they last changed.
 *
 * <p>Every copy of a target, here or in Redis, carries the position in the log of changes that had
 * been reached before it was read. It is believed only if no later change touches its group of
 * codes. So freshness never depends on removing a copy, and a slow reader or a stale Redis can put
 * old ones back without harm.
 */
final class Memory {
  private static final long MISS_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** How things stood when a load began. */
  record Stamp(int group, long position, int creations, long nanos) {}

  private record Hit(Target target, int group, long position) {}

  private final Cache<Address, Hit> hits;

  /** Apart from the hits, so that a scanner evicts nothing but its own misses. */
  private final Cache<Address, Stamp> misses =
      Caffeine.newBuilder()
          .maximumWeight(2 << 20)
          .weigher((Address address, Stamp stamp) -> 200 + 2 * address.spelling().length())
          .executor(Runnable::run)
          .build();

  private final AtomicLongArray changedAt;
  private final AtomicIntegerArray creations = new AtomicIntegerArray(Address.GROUPS);

  /** Starts empty, and believes no copy from before {@code position}. */
  Memory(long bytes, long position) {
    hits =
        Caffeine.newBuilder()
            .maximumWeight(bytes)
            .weigher(
                (Address address, Hit hit) ->
                    hit.target().weight() + 2 * address.spelling().length())
            .executor(Runnable::run)
            .build();
    long[] positions = new long[Address.GROUPS];
    Arrays.fill(positions, position);
    changedAt = new AtomicLongArray(positions);
  }

  @Nullable Target get(Address address) {
    Hit hit = hits.getIfPresent(address);
    return hit != null && unchangedSince(hit.group(), hit.position()) ? hit.target() : null;
  }

  boolean knowsMissing(Address address) {
    Stamp stamp = misses.getIfPresent(address);
    return stamp != null && stillStands(stamp);
  }

  Stamp stamp(Address address, long logPosition) {
    int group = Address.group(address.spelling());
    // This node hears of its own changes before it reads them in the log.
    return new Stamp(
        group,
        Math.max(logPosition, changedAt.get(group)),
        creations.get(group),
        System.nanoTime());
  }

  /** Whether a load with this stamp gives, found or not, what a new load may give. */
  boolean stillStands(Stamp stamp) {
    return unchangedSince(stamp.group(), stamp.position())
        && creations.get(stamp.group()) == stamp.creations()
        && System.nanoTime() - stamp.nanos() < MISS_NANOS;
  }

  boolean unchangedSince(int group, long position) {
    return changedAt.get(group) <= position;
  }

  void put(Address address, Stamp stamp, @Nullable Target target) {
    if (target == null) {
      misses.put(address, stamp);
    } else {
      hits.put(address, new Hit(target, stamp.group(), stamp.position()));
    }
  }

  void changed(Address address, long position) {
    changedAt.accumulateAndGet(Address.group(address.spelling()), position, Math::max);
    hits.invalidate(address);
  }

  void created(String code) {
    creations.incrementAndGet(Address.group(code));
  }
}
