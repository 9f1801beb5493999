package dev.terse.link.edit;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.link.Link;
import dev.terse.link.settings.Destinations;
import dev.terse.platform.store.Digest;
import dev.terse.platform.store.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/**
 * Reads from a link's history where it led before. Statistics store only digests, and need the
 * URLs.
 */
@Component
public record PastDestinations(JdbcTemplate sql, History history) {
  /** Up to 250 of these are read at once, so each is cut. */
  private static final int MAX_LENGTH = 2048;

  private static final String BY_DIGEST =
      """
      select distinct digest, left(url, %d) from link_event,
        unnest(array['$.url.from', '$.rules.from[*].url', '$.split.from[*].url']::jsonpath[]) path,
        jsonb_path_query(changes::jsonb, path) found, lateral (select found #>> '{}' as url) u, lateral (select %s as digest) d
      where link_id = ? and digest = any (?)
      """
          .formatted(MAX_LENGTH, Digest.smallInSql("url"));

  /** The destination that a link was made with, and when that first changed, if it has. */
  public record First(long digest, @Nullable Instant until) {}

  /** Returns the URLs of those digests whose URLs the caller may see. */
  public Map<Long, String> urls(Link link, Caller caller, Set<Long> digests) {
    Map<Long, String> byDigest = new HashMap<>();
    link.settings().destinations().all().forEach(url -> byDigest.put(Digest.small(url), url));
    long[] past =
        digests.stream()
            .mapToLong(Destinations::ofUrl)
            .filter(url -> !byDigest.containsKey(url))
            .toArray();
    if (past.length > 0 && !history.hidesUrlsFrom(link, caller)) {
      sql.query(
          BY_DIGEST,
          row -> {
            byDigest.put(row.getLong(1), row.getString(2));
          },
          link.id(),
          past);
    }
    Map<Long, String> urls = new HashMap<>();
    digests.forEach(
        digest -> urls.compute(digest, (key, none) -> byDigest.get(Destinations.ofUrl(key))));
    return urls;
  }

  public First first(Link link) {
    String query =
        """
        select changes -> 'url' ->> 'from', at from link_event
        where link_id = ? and changes -> 'url' is not null order by id limit 1
        """;
    RowMapper<First> reader =
        (row, n) -> new First(Destinations.digest(row.getString(1), false), Times.read(row, "at"));
    return sql.query(query, reader, link.id()).stream()
        .findAny()
        .orElseGet(() -> new First(Destinations.digest(link.settings().url(), false), null));
  }

  /** When the link's split got its present destinations and weights. */
  public Instant splitSince(Link link) {
    String query =
        """
        select at from link_event where link_id = ? and changes -> 'split' is not null
        order by id desc limit 1
        """;
    return sql.query(query, (row, n) -> requireNonNull(Times.read(row, "at")), link.id()).stream()
        .findAny()
        .orElse(link.createdAt());
  }
}
