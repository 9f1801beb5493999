package dev.terse.link.search;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.link.settings.Setting;
import dev.terse.platform.admission.ExpensiveReads;
import dev.terse.platform.admission.ExpensiveReads.Kind;
import dev.terse.platform.http.RequestMemory;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** The tags on the links within a caller's reach. A tag exists only as long as a link has it. */
@Component
public record Tags(
    JdbcClient sql,
    LinkFinder finder,
    LinkFilters filters,
    ExpensiveReads reads,
    RequestMemory memory) {
  private static final int MAX_LISTED = 5000;

  private static final int BYTES_A_TAG = 350;

  /** A tag, and how many links have it. */
  @Schema(name = "Tag")
  public record Count(@Schema(example = "mail") String name, long links) {}

  /** A tag, and another spelling of it. */
  public record Twin(String tag, String other) {}

  /** The most used first. */
  public List<Count> all(Caller caller) {
    LinkFilter filter = filters.reachableBy(caller).deleted(false);
    String query =
        """
        select tag, count(*) from link l, unnest(tags) tag where tags <> '{}' and %s group by 1 order by 2 desc, 1 limit %d
        """
            .formatted(filter.condition(), MAX_LISTED);
    var counts =
        sql.sql(query)
            .params(filter.parameters())
            .query((row, n) -> new Count(row.getString(1), row.getLong(2)));
    return held(reads.run(filter.reader(), Kind.TOTALS, counts::list));
  }

  /** The tags of the newest tagged links, the most used first, at a cost that does not grow. */
  public List<String> recent(Caller caller) {
    LinkFilter filter = filters.reachableBy(caller).deleted(false);
    // The index of tagged links may start with a million that are hidden. That of a domain cannot.
    String newest =
        filter.hiddenDomains().isEmpty()
            ? filter.newest("tags <> '{}'", MAX_LISTED)
            : filter.newest("true", 2 * MAX_LISTED);
    return held(
        sql.sql(
                """
                select tag from %s l, unnest(tags) tag group by 1 order by count(*) desc, 1 limit %d
                """
                    .formatted(newest, MAX_LISTED))
            .params(filter.parameters())
            .query((row, n) -> row.getString(1))
            .list());
  }

  private <T> List<T> held(List<T> tags) {
    memory.hold((long) BYTES_A_TAG * tags.size());
    return tags;
  }

  /**
   * Finds the tags that were typed with a # or in another letter case. It runs on each keystroke,
   * so it never counts all tags.
   */
  public List<String> meantBy(Caller caller, List<String> typed) {
    Supplier<List<String>> recent = SingletonSupplier.of(() -> recent(caller));
    return typed.stream()
        .map(
            tag ->
                usualSpellings(caller, tag)
                    .findFirst()
                    .or(() -> alike(recent.get(), tag).findFirst())
                    .orElse(withoutHash(tag)))
        .toList();
  }

  /** Finds the tags in use that differ from one of these only by a # or by letter case. */
  public List<Twin> twinsOf(Caller caller, List<String> tags) {
    Supplier<List<String>> recent = SingletonSupplier.of(() -> recent(caller));
    return tags.stream()
        .flatMap(
            tag ->
                Stream.concat(usualSpellings(caller, tag), alike(recent.get(), tag))
                    .map(other -> new Twin(tag, other)))
        .filter(twin -> !tags.contains(twin.other()))
        .distinct()
        .toList();
  }

  private Stream<String> usualSpellings(Caller caller, String typed) {
    String bare = withoutHash(typed);
    String small = bare.toLowerCase(Locale.ROOT);
    return Stream.of(typed, bare, small, StringUtils.capitalize(small))
        .distinct()
        .filter(tag -> tag.length() <= Setting.MAX_TAG && exists(caller, tag));
  }

  private static Stream<String> alike(List<String> tags, String typed) {
    String folded = ShortCode.fold(withoutHash(typed));
    return tags.stream().filter(tag -> ShortCode.fold(withoutHash(tag)).equals(folded));
  }

  /** People write a # before a tag, as they do elsewhere. */
  public static String withoutHash(String typed) {
    return typed.replaceFirst("^#+\\s*(?=\\S)", "");
  }

  public boolean exists(Caller caller, String tag) {
    return finder.count(filters.reachableBy(caller).tagged(List.of(Setting.tag("tag", tag))), 1)
        > 0;
  }
}
