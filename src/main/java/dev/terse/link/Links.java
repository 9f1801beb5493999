package dev.terse.link;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.cell.ThisCell;
import dev.terse.domain.DomainRegistry;
import dev.terse.domain.Domains;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** The stored links. */
@Repository
public class Links {
  /** Two transactions that insert in the same order cannot wait for each other. */
  private static final Comparator<Link> LOCK_ORDER =
      Comparator.comparing(Link::reuseKey, Comparator.nullsFirst(Comparator.<UUID>naturalOrder()))
          .thenComparing(link -> link.reuseKey() == null ? Spelling.fold(link.code()) : "");

  private final EntityManager jpa;
  private final ThisCell cell;
  private final JdbcTemplate sql;
  private final Domains domains;
  private final DomainRegistry registry;

  Links(
      EntityManager jpa,
      JdbcTemplate sql,
      Domains domains,
      DomainRegistry registry,
      ThisCell cell) {
    this.cell = cell;
    this.jpa = jpa;
    this.sql = sql;
    this.domains = domains;
    this.registry = registry;
  }

  /**
   * Inserts links in the current transaction, and returns those that went in. One stays out if its
   * code leads to another link already, or if another has its reuse key. Of two aliases in the list
   * that spell the same, the earlier wins.
   */
  public Set<Link> insertUnlessTaken(List<Link> candidates) {
    candidates.stream().map(Link::domainId).distinct().forEach(registry::hold);
    List<Link> offered = withoutOthersSpellings(candidates);
    offered.sort(LOCK_ORDER);
    return insert(offered);
  }

  /**
   * After a crash a sequence may give out IDs again that a node still holds. So a row with the
   * right ID counts only if this transaction wrote it with the right code, and a link that met
   * another's ID tries a new one.
   */
  private Set<Link> insert(List<Link> links) {
    Set<Link> inserted = new HashSet<>();
    for (List<Link> open = links; !open.isEmpty(); ) {
      open.forEach(jpa::persist);
      jpa.flush();
      jpa.clear();
      Map<Long, Link> byId = open.stream().collect(Collectors.toMap(Link::id, link -> link));
      List<Link> displaced = new ArrayList<>();
      sql.query(
          "select id, xmin = pg_current_xact_id()::xid, code, domain_id from link where id = any"
              + " (?)",
          row -> {
            Link link = requireNonNull(byId.get(row.getLong(1)));
            boolean same =
                row.getBoolean(2)
                    && row.getString(3).equals(link.code())
                    && row.getInt(4) == link.domainId();
            (same ? inserted : displaced).add(link);
          },
          (Object) open.stream().mapToLong(Link::id).toArray());
      displaced.forEach(Link::forgetId);
      open = displaced;
    }
    return inserted;
  }

  /**
   * No index stops the case-sensitive code PROMO from taking visitors away from the alias promo.
   */
  private List<Link> withoutOthersSpellings(List<Link> candidates) {
    Set<String> taken =
        new HashSet<>(
            sql.queryForList(
                "select domain_id || '/' || folded from link where folded = any (?)",
                String.class,
                (Object)
                    candidates.stream()
                        .map(link -> Spelling.fold(link.code()))
                        .toArray(String[]::new)));
    List<Link> free = new ArrayList<>();
    for (Link link : candidates) {
      String spelling = link.domainId() + "/" + Spelling.fold(link.code());
      if (link.ignoresCase() ? taken.add(spelling) : !taken.contains(spelling)) {
        free.add(link);
      }
    }
    return free;
  }

  public Map<UUID, Link> byReuseKey(Collection<UUID> keys) {
    return where("reuseKey", keys).collect(Collectors.toMap(Link::reuseKey, link -> link));
  }

  public Map<Long, Link> byId(Collection<Long> ids) {
    return where("id", ids).collect(Collectors.toMap(Link::id, link -> link));
  }

  /** The link with this code, as far as the caller may know: another owner's is not found. */
  public Link get(Caller caller, @Nullable String domain, String code) {
    cell.requireOwn("code", code);
    List<Link> matches =
        !Spelling.mayLeadSomewhere(code)
            ? List.of()
            : jpa.createQuery(
                    "from Link where domainId = :domain and (code = :code or folded = :folded)",
                    Link.class)
                .setParameter("domain", domains.named(domain).id())
                .setParameter("code", code)
                .setParameter("folded", Spelling.fold(code))
                .getResultList();
    return matches.stream()
        .max(Comparator.comparing(link -> link.code().equals(code)))
        .map(link -> reachable(caller, link))
        .orElseThrow(Links::notFound);
  }

  /** The same, locked until the current transaction ends. */
  Link lock(Caller caller, @Nullable String domain, String code) {
    Link link = get(caller, domain, code);
    sql.queryForList("select id from link where id = ? for update", link.id());
    jpa.refresh(link);
    return reachable(caller, link);
  }

  void flush() {
    jpa.flush();
  }

  private Stream<Link> where(String attribute, Collection<?> values) {
    return values.isEmpty()
        ? Stream.empty()
        : jpa
            .createQuery("from Link where " + attribute + " in :values", Link.class)
            .setParameter("values", values)
            .getResultList()
            .stream();
  }

  private static Link reachable(Caller caller, Link link) {
    if (!caller.seesAllOwners() && !caller.owner().equals(link.owner())) {
      throw notFound();
    }
    if (link.isErased()) {
      throw new Problem(ProblemType.GONE, "This link was erased.");
    }
    return link;
  }

  private static Problem notFound() {
    return new Problem(ProblemType.NOT_FOUND, "There is no link with this code on this domain.");
  }
}
