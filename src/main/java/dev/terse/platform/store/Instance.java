package dev.terse.platform.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The identity of this deployment's database, which all its nodes share. */
@Component
public final class Instance {
  private final String namespace;

  @SuppressWarnings("ThreadLocalUsage") // Each instance has a key of its own.
  private final ThreadLocal<Mac> macs;

  Instance(JdbcTemplate sql) {
    // A database restored from a dump has the same row, but its tables have new OIDs.
    Map<String, Object> row =
        sql.queryForMap(
            "select left(id::text, 13) || '-' || tableoid as name, secret::text from instance");
    namespace = "terse:" + row.get("name") + ":";
    byte[] secret = String.valueOf(row.get("secret")).getBytes(UTF_8);
    macs = ThreadLocal.withInitial(() -> Digest.keyed(secret));
  }

  /** Returns a Redis key that no other deployment uses. */
  public byte[] redisKey(String name) {
    return (namespace + name).getBytes(UTF_8);
  }

  /** Returns a keyed hash, which stands for the text without revealing it. */
  public String pseudonym(String text) {
    return HexFormat.of().formatHex(hash(text), 0, 16);
  }

  /**
   * Returns a number from 0 up to 1 that is the same on every node, and that nobody else can
   * predict.
   */
  public double fraction(String text) {
    return (ByteBuffer.wrap(hash(text)).getLong() >>> 11) * 0x1.0p-53;
  }

  private byte[] hash(String text) {
    return macs.get().doFinal(text.getBytes(UTF_8));
  }
}
