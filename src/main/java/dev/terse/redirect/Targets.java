package dev.terse.redirect;

import dev.terse.code.ShortCode;
import dev.terse.link.LinkEvent;
import dev.terse.link.visit.Target;
import dev.terse.link.visit.TargetQueries;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.store.ChangeLog;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Finds a target in memory, then in Redis, then in PostgreSQL. */
@Component
final class Targets implements ChangeLog.Follower {
  private final RedisCache redis;
  private final TargetQueries database;
  private final ChangeLog changes;
  private final long cacheBytes;
  private final Lookups inMemory;
  private final Lookups inRedis;
  private final Lookups inDatabase;
  private final Map<ShortCode, Load> loads = new ConcurrentHashMap<>();
  private volatile LocalCache local;

  private record Load(
      LocalCache local, LocalCache.Stamp stamp, CompletableFuture<@Nullable Target> result) {}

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
      RedisCache redis,
      TargetQueries database,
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
    this.redis = redis;
    this.database = database;
    this.changes = changes;
    cacheBytes = Long.parseLong(megabytes) << 20;
    local = new LocalCache(cacheBytes, 0);
    inMemory = new Lookups(meters, "memory");
    inRedis = new Lookups(meters, "redis");
    inDatabase = new Lookups(meters, "database");
    changes.follow(this);
  }

  /** Never waits. A miss is not counted here, since {@link #find} follows it. */
  @Nullable Target remembered(ShortCode code) {
    Target target = local.get(code);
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
  @Nullable Target find(ShortCode code, boolean counted) {
    LocalCache current = local;
    Target target = current.get(code);
    boolean known = target != null || current.knowsMissing(code);
    if (!counted) {
      inMemory.count(known);
    }
    if (known) {
      return target;
    }
    Load mine =
        new Load(current, current.stamp(code, changes.position()), new CompletableFuture<>());
    Load load =
        loads.merge(
            code,
            mine,
            (running, fresh) ->
                running.local().equals(current) && current.stillStands(running.stamp())
                    ? running
                    : fresh);
    if (load.equals(mine)) {
      try {
        target = read(code, current, mine.stamp());
        current.put(code, mine.stamp(), target);
        mine.result().complete(target);
      } catch (RuntimeException | Error failure) {
        mine.result().completeExceptionally(failure);
      } finally {
        loads.remove(code, mine);
      }
    }
    return load.result().join();
  }

  private @Nullable Target read(ShortCode code, LocalCache current, LocalCache.Stamp stamp) {
    if (redis.available() && changes.isCurrent()) {
      RedisCache.Entry entry = redis.get(code);
      // An entry that is ahead of this node may come from a database that has since been rolled
      // back.
      Target trusted =
          entry != null
                  && entry.position() <= stamp.position()
                  && current.isFresh(code, entry.target(), entry.position())
              ? entry.target()
              : null;
      inRedis.count(trusted != null);
      if (trusted != null) {
        return trusted;
      }
    }
    Target target = database.find(code);
    inDatabase.count(target != null);
    if (target != null && !target.guard().hidesDestination() && redis.available()) {
      redis.put(code.domainId(), new RedisCache.Entry(stamp.position(), target));
    }
    return target;
  }

  @EventListener
  void created(LinkEvent.Created event) {
    event.links().forEach(link -> link.codes().forEach(code -> local.created(code.shortCode())));
  }

  @Override
  public void changed(List<ChangeLog.Change> changed) {
    List<ShortCode> codes = new ArrayList<>();
    for (ChangeLog.Change change : changed) {
      if (change.topic() == ChangeLog.Topic.LINK) {
        ShortCode code = ShortCode.parse(change.subject());
        local.changed(code, change.position());
        codes.add(code);
      }
    }
    // Freshness does not depend on this. It keeps an erased destination from staying in Redis.
    redis.remove(codes);
  }

  @Override
  public void missedChanges(long position) {
    local = new LocalCache(cacheBytes, position);
  }
}
