package dev.terse.transfer;

import dev.terse.link.Draft;
import dev.terse.link.Spelling;
import dev.terse.store.Digest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Decides, in the file's order, which entries are new. A dry run decides in the same way, and notes
 * its claims in a scratch table in place of storing links.
 */
final class Triage {
  private final JdbcTemplate sql;
  private final @Nullable UUID dryRun;

  /** What a spelling or an origin leads to. */
  private record Holder(UUID url, int domainId, @Nullable String code) {}

  /** The claims of the last batches, which may not have been committed yet. */
  private final Deque<Map<String, Holder>> recent = new ArrayDeque<>();

  Triage(JdbcTemplate sql, @Nullable UUID dryRun) {
    this.sql = sql;
    this.dryRun = dryRun;
  }

  /** Returns the entries to store, and adds a result for each of the others. */
  List<Entry> sort(List<Entry> entries, List<Result> results) {
    Map<String, Holder> holders = stored(entries);
    recent.forEach(claims -> claims.forEach(holders::putIfAbsent));
    Map<String, Holder> claims = new HashMap<>();
    List<Entry> fresh = new ArrayList<>();
    for (Entry entry : entries) {
      Draft draft = entry.draft();
      Holder mine = new Holder(Digest.shortened(draft.url()), draft.domainId(), draft.code());
      Holder holder =
          lookUps(entry)
              .map(key -> holders.getOrDefault(key, claims.get(key)))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      if (holder == null) {
        claimsOf(entry).forEach(key -> claims.put(key, mine));
        fresh.add(entry);
      } else if (holder.url().equals(mine.url())) {
        results.add(Result.of(entry, Result.Kind.SKIPPED, holder.code()));
      } else {
        results.add(
            Result.rejected(
                entry.line(),
                draft.code() != null
                    ? "The code " + draft.code() + " already leads to another destination."
                    : "An earlier import made "
                        + holder.code()
                        + " for this row, and it has since been changed or deleted."));
      }
    }
    remember(claims);
    return fresh;
  }

  void forgetClaims() {
    if (dryRun != null) {
      sql.update("delete from import_claim where job_id = ?", dryRun);
    }
  }

  /** In the order in which a visit would try them. */
  private static Stream<String> lookUps(Entry entry) {
    String code = entry.draft().code();
    if (code == null) {
      return Stream.of("origin " + entry.origin(), "reuse " + entry.draft().reuseKey());
    }
    int domain = entry.draft().domainId();
    return Stream.of(
        "code " + domain + "/" + code,
        "code " + domain + "/" + Spelling.trim(code),
        "folded " + domain + "/" + Spelling.fold(Spelling.trim(code)));
  }

  private static Stream<String> claimsOf(Entry entry) {
    String code = entry.draft().code();
    if (code == null) {
      return Stream.of("origin " + entry.origin());
    }
    int domain = entry.draft().domainId();
    return Stream.of("code " + domain + "/" + code, "folded " + domain + "/" + Spelling.fold(code))
        .limit(entry.ignoreCase() ? 2 : 1);
  }

  private Map<String, Holder> stored(List<Entry> entries) {
    List<String> codes =
        entries.stream().map(entry -> entry.draft().code()).filter(Objects::nonNull).toList();
    List<Entry> codeless = entries.stream().filter(entry -> entry.draft().code() == null).toList();
    Map<String, Holder> holders = new HashMap<>();
    sql.query(
        """
        select 'code ' || domain_id || '/' || code, url, domain_id, code from link where code = any (?)
        union all select 'folded ' || domain_id || '/' || folded, url, domain_id, code from link where folded = any (?)
        union all select 'origin ' || digest, case when deleted then '' else url end, domain_id, code from import_origin join link on id = link_id where digest = any (?)
        union all select 'reuse ' || reuse_key, url, domain_id, code from link where reuse_key = any (?)
        """,
        row -> {
          holders.put(
              row.getString(1),
              new Holder(Digest.shortened(row.getString(2)), row.getInt(3), row.getString(4)));
        },
        codes.stream()
            .flatMap(code -> Stream.of(code, Spelling.trim(code)))
            .distinct()
            .toArray(String[]::new),
        codes.stream().map(code -> Spelling.fold(Spelling.trim(code))).toArray(String[]::new),
        codeless.stream().map(Entry::origin).toArray(UUID[]::new),
        codeless.stream()
            .map(entry -> entry.draft().reuseKey())
            .filter(Objects::nonNull)
            .toArray(UUID[]::new));
    if (dryRun != null) {
      Map<UUID, String> keys =
          entries.stream()
              .flatMap(Triage::lookUps)
              .distinct()
              .collect(Collectors.toMap(Digest::shortened, key -> key));
      sql.query(
          "select spelling, url from import_claim where job_id = ? and spelling = any (?)",
          row -> {
            holders.put(
                keys.get(row.getObject(1, UUID.class)),
                new Holder(row.getObject(2, UUID.class), 0, null));
          },
          dryRun,
          keys.keySet().toArray(UUID[]::new));
    }
    return holders;
  }

  private void remember(Map<String, Holder> claims) {
    recent.addFirst(claims);
    if (recent.size() > ImportRun.BATCHES_IN_FLIGHT) {
      recent.removeLast();
    }
    if (dryRun != null) {
      sql.update(
          "insert into import_claim select ?, * from unnest(?::uuid[], ?::uuid[])",
          dryRun,
          claims.keySet().stream().map(Digest::shortened).toArray(UUID[]::new),
          claims.values().stream().map(Holder::url).toArray(UUID[]::new));
    }
  }
}
