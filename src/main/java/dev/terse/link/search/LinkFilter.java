package dev.terse.link.search;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.link.SearchText;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import dev.terse.platform.http.Problem;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which links are meant, as a condition on the table {@code link l}. Every value is a parameter.
 */
public final class LinkFilter {
  private static final int MAX_WORDS = 10;

  private final Caller caller;
  private final List<String> conditions = new ArrayList<>();
  private final Map<String, Object> parameters = new HashMap<>();

  private LinkFilter(Caller caller) {
    this.caller = caller;
  }

  public static LinkFilter reachableBy(Caller caller) {
    return caller.seesAllOwners() ? everything(caller) : ownedBy(caller, caller.owner());
  }

  public static LinkFilter ownedBy(Caller caller, String owner) {
    return everything(caller).and("l.owner = :owner", "owner", owner);
  }

  /** Keeps the links that the caller may change. An erased link is not among them. */
  public LinkFilter editable() {
    conditions.add("not l.erased");
    return caller.managesAllLinks() || !caller.seesAllOwners()
        ? this
        : and("l.owner = :self", "self", caller.owner());
  }

  /** Every link, also those that are out of the caller's reach. */
  public static LinkFilter everything(Caller caller) {
    return new LinkFilter(caller);
  }

  /** Keeps the links that have all these tags. */
  public LinkFilter tagged(List<String> tags) {
    return and("l.tags <> '{}' and l.tags @> :tags::text[]", "tags", tags.toArray(String[]::new));
  }

  /** Keeps the links that an owner would have without these hand-overs, by the links' histories. */
  public LinkFilter ownedWithout(String owner, HandOvers handOvers) {
    parameters.put("since", handOvers.since().atOffset(ZoneOffset.UTC));
    parameters.put("heirs", handOvers.heirs().toArray(String[]::new));
    parameters.put("givers", handOvers.givers().toArray(String[]::new));
    return and(
        """
        (l.owner = :former or l.owner = any (:heirs)) and (
          select coalesce(earlier[1], l.owner) = :former or (l.owner = :former and earlier[cardinality(earlier)] <> all (:givers))
          from (select array_agg(e.changes -> 'owner' ->> 'from' order by e.id) as earlier from link_event e
                where e.link_id = l.id and e.at >= :since and e.changes -> 'owner' is not null) owners)
        """,
        "former",
        owner);
  }

  public LinkFilter among(Collection<Long> ids) {
    return and("l.id = any (:among)", "among", ids.toArray(Long[]::new));
  }

  LinkFilter in(LinkState state, Instant now, List<String> blockedHosts) {
    if (state == LinkState.BLOCKED) {
      // This narrows the links down through the search index.
      and(
          "link_text(l.code, l.url, l.words) like any (:hosts)",
          "hosts",
          blockedHosts.stream().map(LinkFilter::anywhere).toArray(String[]::new));
    }
    return and(state.condition(!blockedHosts.isEmpty()), "now", now.atOffset(ZoneOffset.UTC));
  }

  public LinkFilter deleted(boolean deleted) {
    conditions.add(deleted ? "l.deleted and not l.erased" : "not l.deleted");
    return this;
  }

  /** Keeps the links in which every word occurs, in a code, the title or a destination. */
  LinkFilter matching(String query) {
    String[] words = ShortCode.fold(query).split("(?U)\\s+", -1);
    if (words.length > MAX_WORDS) {
      throw Problem.invalid("q", "may have at most " + MAX_WORDS + " words");
    }
    List<String> all = new ArrayList<>();
    for (String word : words) {
      // The word as it was typed finds links whose search text SearchUpgrade has not yet rewritten.
      List<String> patterns =
          Stream.of(SearchText.withoutAccents(word), word)
              .distinct()
              .filter(each -> each.equals(word) || !each.isEmpty())
              .map(this::parameterFor)
              .toList();
      all.add(anyLike("link_text(l.code, l.url, l.words)", patterns));
      if (!caller.managesAllLinks()) {
        // Otherwise a caller could spell out a hidden destination, letter by letter.
        all.add(
            "(%s or %s)"
                .formatted(
                    destinationIsVisible(),
                    anyLike("link_text(l.code, '', split_part(l.words, chr(10), 1))", patterns)));
      }
    }
    conditions.addAll(all);
    return this;
  }

  /** The condition under which the caller may know where a link leads. */
  private String destinationIsVisible() {
    parameters.put("self", caller.owner());
    return caller.managesAllLinks()
        ? "true"
        : "(not %s or %s)"
            .formatted(
                LinkSettings.PROTECTED,
                caller.seesProtectedDestinations(caller.owner()) ? "l.owner = :self" : "false");
  }

  /**
   * A subquery for the groups of the link with an ID, as name, domain_id and title. Call it before
   * {@link #parameters}.
   */
  public String groupQuery(Grouping by, String id) {
    return "select %s as name, %s as domain_id, %s as title from link l where l.id = %s"
        .formatted(
            by.expression(destinationIsVisible()),
            by == Grouping.LINK || by == Grouping.DOMAIN ? "l.domain_id" : "0",
            by == Grouping.LINK ? "l.title" : "null",
            id);
  }

  private String parameterFor(String word) {
    String name = "word" + parameters.size();
    parameters.put(name, anywhere(word));
    return name;
  }

  private static String anywhere(String text) {
    return "%" + text.replaceAll("[\\\\%_]", "\\\\$0") + "%";
  }

  private static String anyLike(String text, List<String> patterns) {
    return patterns.stream()
        .map(name -> text + " like :" + name)
        .collect(Collectors.joining(" or ", "(", ")"));
  }

  /** The owner on whose behalf these links are read. */
  public String reader() {
    return caller.owner();
  }

  public boolean isEverything() {
    return conditions.isEmpty();
  }

  /** A subquery for the IDs of the matching links, which needs {@link #parameters}. */
  public String idQuery() {
    return "select id from link l where " + condition();
  }

  String condition() {
    return isEverything() ? "true" : String.join(" and ", conditions);
  }

  public Map<String, Object> parameters() {
    return Map.copyOf(parameters);
  }

  LinkFilter and(String condition, String name, Object value) {
    conditions.add(condition);
    parameters.put(name, value);
    return this;
  }
}
