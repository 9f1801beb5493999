package dev.terse.redirect;

import dev.terse.code.ShortCode;
import dev.terse.link.visit.Target;
import dev.terse.platform.http.Json;
import dev.terse.platform.store.Digest;
import dev.terse.platform.store.Instance;
import dev.terse.platform.store.Redis;
import io.lettuce.core.SetArgs;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/**
 * Targets in Redis, under their exact code. {@link Targets} decides whether an entry can be
 * trusted.
 */
@Component
record RedisCache(Redis redis, Instance instance) {
  private static final Duration LIFETIME = Duration.ofHours(24);

  /**
   * Changes whenever a field at any depth of an entry does, so that nodes of two releases never
   * read each other's entries.
   */
  private static final String FORMAT = Digest.hex(shapeOf(Entry.class)).substring(0, 6);

  /** A target that was read after every change up to {@code position}. */
  record Entry(long position, Target target) {}

  boolean available() {
    return redis.available();
  }

  @Nullable Entry get(ShortCode code) {
    try {
      byte[] value = redis.call(commands -> commands.get(key(code)));
      return value == null ? null : Json.MAPPER.readValue(value, Entry.class);
    } catch (Redis.Unavailable | JacksonException unusable) {
      return null;
    }
  }

  void put(int domainId, Entry entry) {
    redis.send(
        commands ->
            commands.set(
                key(new ShortCode(domainId, entry.target().code().text())),
                Json.MAPPER.writeValueAsBytes(entry),
                SetArgs.Builder.ex(LIFETIME)));
  }

  /** One command for all, since a bulk edit removes thousands a second. */
  void remove(List<ShortCode> codes) {
    if (!codes.isEmpty()) {
      redis.send(commands -> commands.del(codes.stream().map(this::key).toArray(byte[][]::new)));
    }
  }

  byte[] key(ShortCode code) {
    return instance.redisKey("link:" + FORMAT + ":" + code);
  }

  /** Describes the names and types of all that a value of this type holds. */
  static String shapeOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      return shapeOf(generic.getRawType())
          + Stream.of(generic.getActualTypeArguments()).map(RedisCache::shapeOf).toList();
    } else if (type instanceof Class<?> record && record.isRecord()) {
      return Stream.of(record.getRecordComponents())
          .map(field -> field.getName() + " " + shapeOf(field.getGenericType()))
          .toList()
          .toString();
    } else if (type instanceof Class<?> choice && choice.isEnum()) {
      return Arrays.toString(choice.getEnumConstants());
    }
    return type.getTypeName();
  }
}
