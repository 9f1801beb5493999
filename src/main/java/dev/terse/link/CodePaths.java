package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.ChangeLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Keeps order among codes that lie under each other, such as docs and docs/login. It stops one
 * owner from taking another's paths, and tells the caches when a code appears under one that
 * forwards paths.
 */
@Component
public record CodePaths(JdbcTemplate sql, ChangeLog changes) {
  /** The key of the path lock. Nodes of every release use it, so it never changes. */
  private static final String LOCK = "'link_path'::regclass::oid::bigint";

  /**
   * Selects the leading codes of each given code, as spelt and folded. For a/b/c they are a and
   * a/b.
   */
  private static final String ABOVE =
      """
      select n, domain, own, array_to_string(exact[1:depth], '/') as above, array_to_string(folds[1:depth], '/') as above_folded
      from (select n, domain, own, string_to_array(code, '/') as exact, string_to_array(folded, '/') as folds
            from unnest(?::integer[], ?::integer[], ?::text[], ?::text[], ?::text[]) u (n, domain, own, code, folded)) given,
        generate_series(1, cardinality(exact) - 1) depth
      """;

  /** The subqueries keep PostgreSQL from reading the whole table, however many rows it expects. */
  private static final String UNDER_ANOTHER_OWNER =
      """
      select distinct n from (%s) a where exists (
        select from (
          select coalesce(belongs_to, id) from link where code = above and domain_id = domain
          union all select coalesce(belongs_to, id) from link where folded = above_folded and domain_id = domain
          union all select link_id from link_path where folded = above_folded and domain_id = domain) held (holder)
        where (select owner from link where id = holder) <> own offset 0)
      """
          .formatted(ABOVE);

  /** The character 0 follows the slash, so the range holds all that is under a code. */
  private static final String ABOVE_ANOTHER_OWNER =
      """
      select distinct n from unnest(?::integer[], ?::integer[], ?::text[], ?::text[], ?::text[]) u (n, domain, own, code, top)
      where exists (
        select from link_path where domain_id = domain and folded > top || '/' and folded < top || '0'
          and (select owner from link where id = link_id) <> own offset 0)
      """;

  private static final String FORWARDERS_ABOVE =
      """
      select distinct forwarder from (%s) a, lateral (
        select (select domain_id || '/' || code from link where id = link_id and forward_path) as forwarder
        from link_path where folded = above_folded and domain_id = domain offset 0) found
      where forwarder is not null
      """
          .formatted(ABOVE);

  /**
   * What a change to one link asks for.
   *
   * @param added the codes that it is to get
   * @param forwarding the codes that are to start forwarding paths
   */
  public record Claim(
      List<ShortCode> added, List<ShortCode> forwarding, String owner, Caller caller) {
    boolean touchesPaths() {
      return !forwarding.isEmpty() || added.stream().anyMatch(CodePaths::hasSlash);
    }
  }

  /** Another transaction has the path lock. {@link LinkTransactions} catches this, and waits. */
  static final class LockBusy extends RuntimeException {}

  private record Asked(int claim, ShortCode code, String owner) {}

  /**
   * Does the same as {@link #refusals}, and keeps the answer true until the current transaction
   * ends. Only one transaction at a time changes paths. Claims that have nothing to do with paths
   * wait for nothing.
   */
  public Map<Integer, Problem> claim(List<Claim> claims) {
    if (claims.stream().noneMatch(Claim::touchesPaths)) {
      return Map.of();
    }
    lock();
    return refusals(claims);
  }

  /** Returns the problem of each claim that reaches into another owner's paths, by its position. */
  public Map<Integer, Problem> refusals(List<Claim> claims) {
    List<Asked> under = new ArrayList<>();
    List<Asked> above = new ArrayList<>();
    for (int n = 0; n < claims.size(); n++) {
      Claim claim = claims.get(n);
      if (!claim.caller().managesAllLinks()) {
        ask(n, claim.added().stream().filter(CodePaths::hasSlash), claim.owner(), under);
        ask(n, claim.forwarding().stream(), claim.owner(), above);
      }
    }
    Map<Integer, Problem> refusals = new HashMap<>();
    query(ABOVE_ANOTHER_OWNER, above, Integer.class).forEach(n -> refusals.put(n, aboveAnother()));
    query(UNDER_ANOTHER_OWNER, under, Integer.class).forEach(n -> refusals.put(n, underAnother()));
    // The claims of one transaction are not stored yet, so each is also compared with the earlier
    // ones.
    for (int n = 0; n < claims.size(); n++) {
      Claim claim = claims.get(n);
      for (int earlier = 0;
          earlier < n && claim.touchesPaths() && !claim.caller().managesAllLinks();
          earlier++) {
        Claim rival = claims.get(earlier);
        if (rival.owner().equals(claim.owner()) || refusals.containsKey(earlier)) {
          continue;
        }
        if (anyUnder(claim.added(), rival.added())) {
          refusals.put(n, underAnother());
        } else if (anyUnder(rival.added(), claim.forwarding())) {
          refusals.put(n, aboveAnother());
        }
      }
    }
    return refusals;
  }

  /**
   * Notes the codes of links that have been stored, have a new code, or have started or stopped
   * forwarding.
   */
  public void index(Collection<Link> links) {
    List<Object[]> rows = new ArrayList<>();
    List<Asked> slashed = new ArrayList<>();
    for (Link link : links) {
      for (Code code : link.codes()) {
        if (hasSlash(code.shortCode())) {
          slashed.add(new Asked(0, code.shortCode(), ""));
        }
        if (hasSlash(code.shortCode()) || link.settings().forwardPath()) {
          String folded = ShortCode.fold(code.text());
          rows.add(
              new Object[] {link.id(), code.domainId(), code.ignoreCase(), folded, code.text()});
        }
      }
    }
    if (rows.isEmpty()) {
      return;
    }
    lock();
    sql.batchUpdate("insert into link_path values (?, ?, ?, ?, ?) on conflict do nothing", rows);
    List<String> forwarders = query(FORWARDERS_ABOVE, slashed, String.class);
    if (!forwarders.isEmpty()) {
      changes.record(ChangeLog.Topic.LINK, forwarders);
    }
  }

  /** Waits for the path lock. The transaction must not hold any other lock yet. */
  void awaitLock() {
    sql.execute("select pg_advisory_xact_lock(" + LOCK + ")");
  }

  /**
   * Takes the path lock if it is free. It also turns off JIT, because PostgreSQL overestimates
   * these queries and would spend longer compiling them than running them.
   */
  private void lock() {
    String query = "select pg_try_advisory_xact_lock(" + LOCK + "), set_config('jit', 'off', true)";
    if (!sql.query(query, (row, n) -> row.getBoolean(1)).get(0)) {
      throw new LockBusy();
    }
  }

  private static void ask(int claim, Stream<ShortCode> codes, String owner, List<Asked> asked) {
    codes.forEach(code -> asked.add(new Asked(claim, code, owner)));
  }

  private <T> List<T> query(String query, List<Asked> asked, Class<T> type) {
    return asked.isEmpty()
        ? List.of()
        : sql.query(
            query,
            (row, n) -> row.getObject(1, type),
            asked.stream().mapToInt(Asked::claim).toArray(),
            asked.stream().mapToInt(each -> each.code().domainId()).toArray(),
            asked.stream().map(Asked::owner).toArray(String[]::new),
            asked.stream().map(each -> each.code().text()).toArray(String[]::new),
            asked.stream().map(each -> ShortCode.fold(each.code().text())).toArray(String[]::new));
  }

  private static boolean hasSlash(ShortCode code) {
    return code.text().indexOf('/') >= 0;
  }

  private static boolean anyUnder(List<ShortCode> lower, List<ShortCode> upper) {
    List<String> prefixes = upper.stream().map(top -> ShortCode.fold(top + "/")).toList();
    return lower.stream()
        .anyMatch(code -> prefixes.stream().anyMatch(ShortCode.fold(code.toString())::startsWith));
  }

  private static Problem underAnother() {
    return new Problem(ProblemType.CONFLICT, "alias", "lies under a code of another owner");
  }

  private static Problem aboveAnother() {
    return new Problem(
        ProblemType.CONFLICT,
        "forwardPath",
        "cannot be on, because another owner has codes under this link's");
  }
}
