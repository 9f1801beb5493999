package dev.terse.redirect;

import dev.terse.http.Json;
import dev.terse.store.Instance;
import dev.terse.store.Redis;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/** Targets in Redis, under their exact code. Whether one may be believed is decided elsewhere. */
@Component
final class SharedTargets {
  private static final Duration LIFETIME = Duration.ofHours(24);

  private final Redis redis;
  private final Instance instance;

  /** A target that was read after every change up to {@code position}. */
  record Entry(long position, Target target) {}

  SharedTargets(Redis redis, Instance instance) {
    this.redis = redis;
    this.instance = instance;
  }

  boolean available() {
    return redis.available();
  }

  @Nullable Entry get(Address address) {
    try {
      byte[] value = redis.call(commands -> commands.get(key(address)));
      return value == null ? null : Json.MAPPER.readValue(value, Entry.class);
    } catch (Redis.Away | JacksonException unusable) {
      return null;
    }
  }

  void put(int domainId, Entry entry) {
    redis.send(
        commands ->
            commands.set(
                key(new Address(domainId, entry.target().code())),
                Json.MAPPER.writeValueAsBytes(entry),
                SetArgs.Builder.ex(LIFETIME)));
  }

  void remove(Address address) {
    redis.send(commands -> commands.del(key(address)));
  }

  private byte[] key(Address address) {
    return instance.redisKey("link:" + address.domainId() + "/" + address.spelling());
  }
}
