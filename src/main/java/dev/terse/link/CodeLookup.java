package dev.terse.link;

import dev.terse.code.ShortCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;

/**
 * Finds the rows of links by the keys that a {@link ShortCode} lists. The code that matched is in
 * {@code key_domain} and {@code key_code}.
 */
public final class CodeLookup {
  /** Each code beside the row of its link, which is another row if the code was added later. */
  private static final String CODES =
      """
      (select domain_id as key_domain, code as key_code, folded as key_folded, coalesce(belongs_to, id) as key_link from link) codes
      join link on id = key_link
      """;

  /**
   * Finds each spelling's link, and takes the first spelling's, or else the first link that
   * forwards paths.
   */
  private static final String ALONG_PATH =
      """
      select %s from (
        select distinct on (spelling) spelling, key_domain, key_code, key_link
        from unnest(?::integer[], ?::text[], ?::boolean[]) with ordinality keys (spelling, text, is_folded, n), lateral (
          select domain_id, code, coalesce(belongs_to, id) from link where not is_folded and code = text and domain_id = ?
          union all
          select domain_id, code, coalesce(belongs_to, id) from link where is_folded and folded = text and domain_id = ?
          offset 0) found (key_domain, key_code, key_link)
        order by spelling, n) codes,
        lateral (select * from link where id = key_link offset 0) link
      where spelling = 0 or forward_path order by spelling limit 1
      """;

  private CodeLookup() {}

  /** Finds the link that answers a visit. A path of any depth takes one query. */
  public static <T> @Nullable T visited(
      JdbcTemplate sql, ShortCode path, String columns, RowMapper<T> mapper) {
    List<ShortCode> leading = path.leading();
    List<ShortCode.Key> keys = new ArrayList<>(path.visitKeys());
    if (leading.isEmpty()) {
      return first(sql, keys, columns, mapper);
    }
    List<Integer> spellings = new ArrayList<>(Collections.nCopies(keys.size(), 0));
    for (int i = 0; i < leading.size(); i++) {
      keys.addAll(leading.get(i).leadingKeys());
      spellings.addAll(Collections.nCopies(keys.size() - spellings.size(), i + 1));
    }
    List<T> found =
        sql.query(
            ALONG_PATH.formatted(columns),
            mapper,
            spellings.toArray(Integer[]::new),
            keys.stream().map(ShortCode.Key::text).toArray(String[]::new),
            keys.stream().map(ShortCode.Key::folded).toArray(Boolean[]::new),
            path.domainId(),
            path.domainId());
    return found.isEmpty() ? null : found.get(0);
  }

  /**
   * Tries the keys in order. The first usually hits, and PostgreSQL need not plan so simple a query
   * again.
   */
  static <T> @Nullable T first(
      JdbcTemplate sql, List<ShortCode.Key> keys, String columns, RowMapper<T> mapper) {
    for (ShortCode.Key key : keys) {
      String query =
          "select %s from %s where key_domain = ? and %s = ?"
              .formatted(columns, CODES, column(key));
      List<T> found = sql.query(query, mapper, key.domainId(), key.text());
      if (!found.isEmpty()) {
        return found.get(0);
      }
    }
    return null;
  }

  /** Looks up many keys at once. The result may also hold the same codes on other domains. */
  static <T> Map<ShortCode.Key, T> all(
      JdbcTemplate sql, Stream<ShortCode.Key> keys, String columns, RowMapper<T> mapper) {
    Map<ShortCode.Key, T> found = new HashMap<>();
    for (List<ShortCode.Key> alike :
        keys.collect(Collectors.groupingBy(CodeLookup::column)).values()) {
      ShortCode.Key any = alike.get(0);
      sql.query(
          "select key_domain, %1$s, %2$s from %3$s where %1$s = any (?)"
              .formatted(column(any), columns, CODES),
          row -> {
            found.put(
                new ShortCode.Key(row.getInt(1), row.getString(2), any.folded()),
                mapper.mapRow(row, 0));
          },
          (Object) alike.stream().map(ShortCode.Key::text).toArray(String[]::new));
    }
    return found;
  }

  private static String column(ShortCode.Key key) {
    return key.folded() ? "key_folded" : "key_code";
  }
}
