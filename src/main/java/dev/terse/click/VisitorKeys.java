package dev.terse.click;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.store.DatabaseHealth;
import dev.terse.platform.store.Digest;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import javax.crypto.Mac;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Hashes visitors with a key that is random for each UTC day, and that all nodes share. A key is
 * made a day ahead, so that midnight does not depend on PostgreSQL. It is deleted when the next day
 * ends, and from then on nobody can test whose hash is whose.
 */
@Component
final class VisitorKeys {
  private static final int KEY_BYTES = 32;

  private final JdbcTemplate sql;
  private final DatabaseHealth database;
  private final Clock clock;
  private final SecureRandom random = new SecureRandom();

  /** By the day, counted from 1970. */
  private volatile Map<Long, Mac> keys = Map.of();

  private volatile Instant loadedAt = Instant.MIN;

  VisitorKeys(JdbcTemplate sql, DatabaseHealth database, Clock clock) {
    this.sql = sql;
    this.database = database;
    this.clock = clock;
    load();
  }

  /**
   * Never waits. A visitor is not recorded if PostgreSQL has been away for so long that the day's
   * key is missing. One thread at a time calls this.
   */
  long hash(Slot slot, InetAddress address, String userAgent) {
    Mac key = keys.get((long) slot.quarter() / Slot.QUARTERS_A_DAY);
    if (key == null) {
      return VisitorSketch.UNRECORDED;
    }
    byte[] bytes = address.getAddress();
    key.update((byte) bytes.length);
    key.update(bytes);
    byte[] digest = key.doFinal(userAgent.getBytes(UTF_8));
    return 1 + Integer.toUnsignedLong(ByteBuffer.wrap(digest).getInt());
  }

  /**
   * It loads each minute and not each day, so that nodes agree again after a failover has lost a
   * key.
   */
  @Scheduled(fixedDelay = 500)
  void refresh() {
    if (!thisMinute().equals(loadedAt)) {
      database.whileUp(this::load);
    }
  }

  private Instant thisMinute() {
    return clock.instant().truncatedTo(ChronoUnit.MINUTES);
  }

  private synchronized void load() {
    Instant now = thisMinute();
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    sql.update("delete from visitor_key where day < ?", today.minusDays(1));
    sql.update(
        "insert into visitor_key values (?, ?), (?, ?) on conflict do nothing",
        today,
        newKey(),
        today.plusDays(1),
        newKey());
    Map<Long, Mac> loaded = new HashMap<>();
    sql.query(
        "select day, key from visitor_key",
        row -> {
          loaded.put(row.getObject(1, LocalDate.class).toEpochDay(), Digest.keyed(row.getBytes(2)));
        });
    keys = loaded;
    loadedAt = now;
  }

  private byte[] newKey() {
    byte[] key = new byte[KEY_BYTES];
    random.nextBytes(key);
    return key;
  }
}
