package dev.terse.link.visit;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.platform.store.Digest;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The codes that lie under a code which forwards paths. With these, a node knows from memory that
 * no other code takes a path.
 *
 * @param digests one for each code, and a second for each that forwards paths itself; null if there
 *     are too many codes
 */
record CodesBelow(@Nullable Set<Long> digests) {
  private static final int MAX_CODES = 10_000;
  private static final int BYTES_A_DIGEST = 32;

  private static final String RANGE =
      "from link_path where domain_id = ? and folded > ? || '/' and folded < ? || '0'";

  private static final String DIGESTS =
      """
      select %s from (
        select case when ignore_case then '~' || folded else '=' || code end as key, (select forward_path from link where id = link_id) as forwards %s) below,
        unnest(case when forwards then array['', '/'] else array[''] end) ending
      """
          .formatted(Digest.smallInSql("key || ending"), RANGE);

  static CodesBelow read(JdbcTemplate sql, ShortCode code) {
    Object[] range = {code.domainId(), ShortCode.fold(code.text()), ShortCode.fold(code.text())};
    int count =
        requireNonNull(
            sql.queryForObject(
                "select count(*) from (select %s limit %d) first".formatted(RANGE, MAX_CODES + 1),
                Integer.class,
                range));
    return new CodesBelow(
        count == 0
            ? Set.of()
            : count > MAX_CODES
                ? null
                : Set.copyOf(sql.query(DIGESTS, (row, n) -> row.getLong(1), range)));
  }

  /** Whether one of these codes may answer a path. If so, PostgreSQL decides. */
  boolean mayTake(ShortCode path, List<ShortCode> between) {
    return digests == null
        || (!digests.isEmpty()
            && (has(digests, path, "")
                || between.stream().anyMatch(code -> has(digests, code, "/"))));
  }

  private static boolean has(Set<Long> digests, ShortCode code, String ending) {
    return Stream.concat(code.visitKeys().stream(), Stream.of(code.foldedKey()))
        .distinct()
        .anyMatch(
            key ->
                digests.contains(Digest.small((key.folded() ? "~" : "=") + key.text() + ending)));
  }

  int weight() {
    return digests == null ? 0 : BYTES_A_DIGEST * digests.size();
  }
}
