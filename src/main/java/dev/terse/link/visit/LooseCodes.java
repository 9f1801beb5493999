package dev.terse.link.visit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.terse.code.Likeness;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.platform.store.LateIndexes;
import dev.terse.platform.store.LateIndexes.Index;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Finds the codes of a staff-only domain by their {@linkplain ShortCode#loose loose} form. Each
 * query reads a bounded number of index entries, however many codes there are and however alike.
 */
@Component
public record LooseCodes(JdbcClient sql, Domains domains) implements LateIndexes.Source {
  private static final String LOOSE = "translate(coalesce(folded, lower(code)), '-_.', '')";
  private static final String BACKWARDS = "reverse(" + LOOSE + ")";
  private static final int NEIGHBOURS = 10;

  /** An added code has a row of its own, which points at its link. */
  private static final String LIVE =
      """
      select code, id, forward_path from (%s) codes,
        lateral (select id, forward_path from link where id = holder and not deleted offset 0) link
      """;

  /** A code of a link that is not deleted. */
  public record Found(ShortCode code, long linkId, boolean forwardsPath) {}

  /** They hold only the staff-only domains, so they cost the links of other domains nothing. */
  @Override
  public List<Index> lateIndexes() {
    String ids =
        domains.staffOnly().stream()
            .map(domain -> String.valueOf(domain.id()))
            .collect(joining(", "));
    String definition = "link (domain_id, %s) where domain_id in (%s)";
    return ids.isEmpty()
        ? List.of()
        : List.of(
            Index.changing("link_loose", definition.formatted(LOOSE, ids)),
            Index.changing("link_backwards", definition.formatted(BACKWARDS, ids)));
  }

  /**
   * The code of the only link that a path could mean. As in any visit, the whole path comes first,
   * and then the longest leading code that forwards paths.
   */
  public Optional<ShortCode> meantBy(ShortCode path) {
    List<ShortCode> spellings =
        Stream.concat(Stream.of(path.trimmed()), path.leading().stream()).toList();
    List<Found> found =
        find(path, List.of(exactly(path)), spellings.stream().map(ShortCode::loose).toList());
    for (ShortCode spelling : spellings) {
      List<Found> same =
          found.stream()
              .filter(each -> each.code().loose().equals(spelling.loose()))
              .filter(each -> each.forwardsPath() || spelling.equals(path.trimmed()))
              .toList();
      if (!same.isEmpty()) {
        return same.stream().map(Found::linkId).distinct().count() == 1
            ? Optional.of(same.get(0).code())
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  /**
   * The codes that may have been meant, the likeliest first. The candidates are those that are one
   * slip away, and those that share the longest start or the longest end with the typed one.
   */
  public List<Found> near(ShortCode typed) {
    List<String> queries =
        List.of(
            exactly(typed),
            neighbours(typed, LOOSE, ":typed::text"),
            neighbours(typed, BACKWARDS, "reverse(:typed::text)"));
    Map<String, List<Found>> found =
        find(typed, queries, Likeness.slipsOf(typed.loose())).stream()
            .collect(Collectors.groupingBy(each -> each.code().loose()));
    return Likeness.rank(typed.loose(), found.keySet()).stream()
        .flatMap(loose -> requireNonNull(found.get(loose)).stream())
        .toList();
  }

  /** The codes on each side of a value, in the index that has this key. */
  private static String neighbours(ShortCode typed, String key, String value) {
    return Stream.of(
            "%1$s >= %2$s order by %1$s limit %3$s", "%1$s < %2$s order by %1$s desc limit %3$s")
        .map(side -> codesWhere(typed, side.formatted(key, value, NEIGHBOURS)))
        .collect(joining(" union "));
  }

  private static String exactly(ShortCode typed) {
    // The subquery makes PostgreSQL use the index, however many forms there are.
    return "(select code, holder from unnest(:forms::text[]) form, lateral %s found limit 500)"
        .formatted(codesWhere(typed, LOOSE + " = form offset 0"));
  }

  /** The domain is no parameter, because PostgreSQL must see that the indexes cover it. */
  private static String codesWhere(ShortCode typed, String rest) {
    return "(select code, coalesce(belongs_to, id) as holder from link where domain_id = %s and %s)"
        .formatted(typed.domainId(), rest);
  }

  private List<Found> find(ShortCode typed, List<String> queries, Collection<String> forms) {
    // PostgreSQL takes no NUL character in a text.
    return typed.loose().isEmpty() || typed.text().indexOf('\0') >= 0
        ? List.of()
        : sql.sql(LIVE.formatted(String.join(" union ", queries)) + " order by code")
            .param("typed", typed.loose())
            .param("forms", forms.toArray(String[]::new))
            .query(
                (row, n) ->
                    new Found(
                        new ShortCode(typed.domainId(), row.getString(1)),
                        row.getLong(2),
                        row.getBoolean(3)))
            .list();
  }
}
