package dev.terse.redirect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.terse.code.ShortCode;
import dev.terse.link.visit.Target;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * One node's cache of links, with the positions at which they last changed.
 *
 * <p>Every copy of a target, here or in Redis, carries a position that the change log had reached
 * before the copy was read. A copy is trusted only if no later change touches its group of codes,
 * or that of its link's first code. So freshness never depends on removing a copy, and a slow
 * reader or a stale Redis can put an old one back without harm.
 */
final class LocalCache {
  private static final int GROUPS = 1 << 16;
  private static final long MISS_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * The log position and the change count when a load began, used to tell whether its result is
   * stale.
   *
   * @param group that of the path's first segment, which every code that can answer the path shares
   */
  record Stamp(int group, long position, int events, long nanos) {}

  private record Hit(Target target, int group, int linkGroup, long position) {}

  private final Cache<ShortCode, Hit> hits;

  /** Misses have a cache of their own, so that a scan of unknown codes evicts no link. */
  private final Cache<ShortCode, Stamp> misses =
      Caffeine.newBuilder()
          .maximumWeight(2 << 20)
          .weigher((ShortCode code, Stamp stamp) -> 200 + 2 * code.text().length())
          .executor(Runnable::run)
          .build();

  private final AtomicLongArray changedAt;

  /**
   * The latest change that this node knows of. It hears of its own before it reads them in the log.
   */
  private final AtomicLong latest;

  /** Counts the creations and changes under each group of first segments. */
  private final AtomicIntegerArray events = new AtomicIntegerArray(GROUPS);

  /** Starts empty, and trusts no copy from before {@code position}. */
  LocalCache(long bytes, long position) {
    hits =
        Caffeine.newBuilder()
            .maximumWeight(bytes)
            .weigher((ShortCode code, Hit hit) -> hit.target().weight() + 2 * code.text().length())
            .executor(Runnable::run)
            .build();
    long[] positions = new long[GROUPS];
    Arrays.fill(positions, position);
    changedAt = new AtomicLongArray(positions);
    latest = new AtomicLong(position);
  }

  @Nullable Target get(ShortCode path) {
    Target target = cached(path);
    return target == null ? forwarderOf(path) : target;
  }

  private @Nullable Target cached(ShortCode code) {
    Hit hit = hits.getIfPresent(code);
    return hit != null && isFresh(hit) ? hit.target() : null;
  }

  /**
   * Finds the longest leading code that forwards paths, unless a code that is not cached may come
   * before it.
   */
  private @Nullable Target forwarderOf(ShortCode path) {
    List<ShortCode> leading = path.leading();
    for (int i = 0; i < leading.size(); i++) {
      ShortCode code = leading.get(i);
      Target target = cached(code);
      // An entry that was found by dropping punctuation does not count in the middle of a path.
      if (target != null
          && target.forwardsPath()
          && (code.trimmed().equals(code) || target.code().text().equals(code.text()))) {
        return target.mayYield(path, leading.subList(0, i)) ? null : target;
      }
    }
    return null;
  }

  boolean knowsMissing(ShortCode code) {
    Stamp stamp = misses.getIfPresent(code);
    return stamp != null && stillStands(stamp);
  }

  Stamp stamp(ShortCode code, long logPosition) {
    int group = group(code.firstSegment());
    int count = events.get(group);
    return new Stamp(group, Math.max(logPosition, latest.get()), count, System.nanoTime());
  }

  /** Whether the result of a load with this stamp, a hit or a miss, is still valid. */
  boolean stillStands(Stamp stamp) {
    return events.get(stamp.group()) == stamp.events()
        && System.nanoTime() - stamp.nanos() < MISS_NANOS;
  }

  /** Whether a copy that was read at this position can be trusted. */
  boolean isFresh(ShortCode code, Target target, long position) {
    return isFresh(hit(code, target, position));
  }

  private boolean isFresh(Hit hit) {
    return changedAt.get(hit.group()) <= hit.position()
        && changedAt.get(hit.linkGroup()) <= hit.position();
  }

  /** A forwarded path is kept under its link's code, so that any number of paths take one entry. */
  void put(ShortCode path, Stamp stamp, @Nullable Target target) {
    if (target == null) {
      misses.put(path, stamp);
    } else {
      ShortCode code = path.cutTo(target.code().text());
      hits.put(code, hit(code, target, stamp.position()));
    }
  }

  private static Hit hit(ShortCode code, Target target, long position) {
    int group = group(code);
    return new Hit(
        target,
        group,
        target.code().first() == null ? group : group(ShortCode.parse(target.code().first())),
        position);
  }

  void changed(ShortCode code, long position) {
    latest.accumulateAndGet(position, Math::max);
    changedAt.accumulateAndGet(group(code), position, Math::max);
    // A node hears of its own change twice, and may have read the link again in between.
    hits.asMap().computeIfPresent(code, (unused, hit) -> isFresh(hit) ? hit : null);
    created(code);
  }

  void created(ShortCode code) {
    events.incrementAndGet(group(code.firstSegment()));
  }

  /** Every spelling of a code has the same group, and few other codes share it. */
  private static int group(ShortCode code) {
    int hash = code.trimmed().foldedKey().text().hashCode();
    return (hash ^ hash >>> 16) & (GROUPS - 1);
  }
}
