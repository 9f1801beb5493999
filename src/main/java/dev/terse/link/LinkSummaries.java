package dev.terse.link;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.link.settings.Lifetime;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import dev.terse.platform.store.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Looks up many links without loading them. */
@Component
public record LinkSummaries(JdbcTemplate sql, Clock clock) {
  private static final String COLUMNS =
      """
      id, domain_id, code, created_at, added_codes is null as one_code, owner, password_hash, deleted, disabled, starts_at, expires_at, %s as protected, %s as bytes, split is not null or rules is not null as varies,
        encode(substr(sha256(convert_to(url, 'UTF8')), 1, 16), 'hex')::uuid as url
      """
          .formatted(LinkSettings.PROTECTED, Links.BYTES);

  /**
   * Enough of a link to recognise it. It is small, however long the destination is.
   *
   * @param url the destination's {@link Digest#shortened} digest
   * @param open whether anybody can learn the destination now, by visiting the link
   * @param bytes the heap that the whole link would take
   */
  public record Summary(
      long id,
      ShortCode code,
      boolean hasOneCode,
      Instant createdAt,
      String owner,
      boolean deleted,
      UUID url,
      boolean open,
      int bytes,
      @Nullable String passwordHash) {}

  public Map<ShortCode.Key, Summary> byCode(Stream<ShortCode.Key> keys) {
    return CodeLookup.all(sql, keys, COLUMNS, (row, n) -> read(row));
  }

  public Map<Long, Summary> byId(Collection<Long> ids) {
    return where("id", Long.class, ids.toArray(Long[]::new));
  }

  /**
   * Takes the links' IDs under keys of the caller's, and returns their summaries under the same
   * keys.
   */
  public <K> Map<K, Summary> of(Map<K, Long> ids) {
    Map<Long, Summary> found = byId(ids.values());
    return ids.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, id -> requireNonNull(found.get(id.getValue()))));
  }

  public Map<UUID, Summary> byReuseKey(Collection<UUID> keys) {
    return where("reuse_key", UUID.class, keys.toArray(UUID[]::new));
  }

  private <K> Map<K, Summary> where(String column, Class<K> type, K[] values) {
    Map<K, Summary> found = new HashMap<>();
    if (values.length > 0) {
      String query = "select %1$s, %2$s from link where %1$s = any (?)".formatted(column, COLUMNS);
      sql.query(query, (row, n) -> found.put(row.getObject(1, type), read(row)), (Object) values);
    }
    return found;
  }

  private Summary read(ResultSet row) throws SQLException {
    Lifetime lifetime = Lifetime.of(Times.read(row, "starts_at"), Times.read(row, "expires_at"));
    LinkState state =
        LinkState.stored(row.getBoolean("deleted"), row.getBoolean("disabled"), null, 0)
            .at(clock.millis(), lifetime, false);
    return new Summary(
        row.getLong("id"),
        new ShortCode(row.getInt("domain_id"), row.getString("code")),
        row.getBoolean("one_code"),
        requireNonNull(Times.read(row, "created_at")),
        row.getString("owner"),
        row.getBoolean("deleted"),
        row.getObject("url", UUID.class),
        state == LinkState.ACTIVE && !row.getBoolean("protected") && !row.getBoolean("varies"),
        row.getInt("bytes"),
        row.getString("password_hash"));
  }
}
