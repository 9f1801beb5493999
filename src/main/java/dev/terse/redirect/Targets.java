package dev.terse.redirect;

import dev.terse.link.LinksCreated;
import dev.terse.setting.WrongSetting;
import dev.terse.store.Change;
import dev.terse.store.ChangeLog;
import dev.terse.store.Follower;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Finds a target in memory, then in Redis, then in PostgreSQL. */
@Component
final class Targets implements Follower {
  private final SharedTargets shared;
  private final StoredTargets stored;
  private final ChangeLog changes;
  private final long cacheBytes;
  private final Lookups inMemory;
  private final Lookups inRedis;
  private final Lookups inDatabase;
  private final Map<Address, Load> loads = new ConcurrentHashMap<>();
  private volatile Memory memory;

  private record Load(
      Memory memory, Memory.Stamp stamp, CompletableFuture<@Nullable Target> result) {}

  private record Lookups(Counter hits, Counter misses) {
    Lookups(MeterRegistry meters, String tier) {
      this(
          meters.counter("terse.cache.lookups", "tier", tier, "result", "hit"),
          meters.counter("terse.cache.lookups", "tier", tier, "result", "miss"));
    }

    void count(boolean hit) {
      (hit ? hits : misses).increment();
    }
  }

  Targets(
      SharedTargets shared,
      StoredTargets stored,
      ChangeLog changes,
      MeterRegistry meters,
      @Value("${terse.cache-mb:32}") String megabytes) {
    WrongSetting.unless(
        megabytes.matches("[1-9]\\d{0,5}"),
        "TERSE_CACHE_MB",
        "must be a whole number from 1 to 999999");
    WrongSetting.unless(
        Long.parseLong(megabytes) << 20 <= Runtime.getRuntime().maxMemory() / 2,
        "TERSE_CACHE_MB",
        "may be at most half of the heap, so raise Java's -Xmx with it");
    this.shared = shared;
    this.stored = stored;
    this.changes = changes;
    cacheBytes = Long.parseLong(megabytes) << 20;
    memory = new Memory(cacheBytes, 0);
    inMemory = new Lookups(meters, "memory");
    inRedis = new Lookups(meters, "redis");
    inDatabase = new Lookups(meters, "database");
    changes.follow(this);
  }

  /** Never waits. A miss is not counted here, since {@link #find} follows it. */
  @Nullable Target remembered(Address address) {
    Target target = memory.get(address);
    if (target != null) {
      inMemory.count(true);
    }
    return target;
  }

  /**
   * Waits if it must. Concurrent callers share one load.
   *
   * @param counted whether {@link #remembered} has counted this look-up already
   */
  @Nullable Target find(Address address, boolean counted) {
    Memory current = memory;
    Target target = current.get(address);
    boolean known = target != null || current.knowsMissing(address);
    if (!counted) {
      inMemory.count(known);
    }
    if (known) {
      return target;
    }
    Load mine =
        new Load(current, current.stamp(address, changes.position()), new CompletableFuture<>());
    Load load =
        loads.merge(
            address,
            mine,
            (running, fresh) ->
                running.memory().equals(current) && current.stillStands(running.stamp())
                    ? running
                    : fresh);
    if (load.equals(mine)) {
      try {
        target = read(address, current, mine.stamp());
        current.put(address, mine.stamp(), target);
        mine.result().complete(target);
      } catch (RuntimeException | Error failure) {
        mine.result().completeExceptionally(failure);
      } finally {
        loads.remove(address, mine);
      }
    }
    return load.result().join();
  }

  private @Nullable Target read(Address address, Memory current, Memory.Stamp stamp) {
    if (shared.available() && changes.isCurrent()) {
      SharedTargets.Entry entry = shared.get(address);
      // An entry from beyond this node's position may come from a history that was rolled back.
      Target believed =
          entry != null
                  && entry.position() <= stamp.position()
                  && current.unchangedSince(stamp.group(), entry.position())
              ? entry.target()
              : null;
      inRedis.count(believed != null);
      if (believed != null) {
        return believed;
      }
    }
    Target target = stored.find(address);
    inDatabase.count(target != null);
    if (target != null && !target.isProtected() && shared.available()) {
      shared.put(address.domainId(), new SharedTargets.Entry(stamp.position(), target));
    }
    return target;
  }

  @EventListener
  void created(LinksCreated event) {
    event.links().forEach(link -> memory.created(link.code()));
  }

  @Override
  public void changed(Change change) {
    if (change.topic() == Change.Topic.LINK) {
      Address address = Address.parse(change.subject());
      memory.changed(address, change.position());
      // Not for freshness, but so that an erased destination does not linger.
      shared.remove(address);
    }
  }

  @Override
  public void lostPlace(long position) {
    memory = new Memory(cacheBytes, position);
  }
}
