package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.link.ExternalIds;
import dev.terse.link.Links;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Finds what already holds the codes, external IDs and contents of an import's rows. A dry run
 * stores no links, and an update must not take this file's links for earlier ones. So both note
 * what the file has claimed in a scratch table.
 */
final class Holders {
  private final JdbcTemplate sql;
  private final Links links;
  private final ExternalIds externalIds;
  private final ImportOptions options;
  private final @Nullable UUID scratch;

  /**
   * The link that already has a code, or that was made for a row with no code.
   *
   * @param url null if the caller may not learn the destination, not even by guessing it
   * @param stored null if an earlier row of this file holds the place
   */
  record Holder(@Nullable UUID url, @Nullable String code, Links.@Nullable Summary stored) {}

  private record Origin(UUID digest) {}

  private record Reuse(@Nullable UUID key) {}

  /** A link that an earlier row has updated, perhaps by another of its codes. */
  record Updated(long linkId) {}

  /** The claims of the last batches, which may not have been committed yet. */
  private final Deque<Map<Record, Holder>> recent = new ArrayDeque<>();

  Holders(JdbcTemplate sql, Links links, ExternalIds externalIds, ImportOptions options, UUID job) {
    this.sql = sql;
    this.links = links;
    this.externalIds = externalIds;
    this.options = options;
    scratch = options.dryRun() || options.update() ? job : null;
  }

  void forgetClaims() {
    if (scratch != null) {
      sql.update("delete from import_claim where job_id = ?", scratch);
    }
  }

  static Stream<ExternalId> idOf(Entry entry) {
    return Stream.ofNullable(ExternalId.of(entry.draft().settings()));
  }

  /**
   * A row is a duplicate if a visit to its code would reach a link. A row with no code is known by
   * its external ID or its content.
   */
  static Stream<? extends Record> lookUps(Entry entry) {
    ShortCode code = entry.code();
    return code == null
        ? Stream.<Record>concat(
            idOf(entry), Stream.of(new Origin(entry.origin()), new Reuse(entry.draft().reuseKey())))
        : code.visitKeys().stream();
  }

  static Stream<Record> claimsOf(Entry entry) {
    ShortCode code = entry.code();
    if (code == null) {
      return Stream.concat(idOf(entry), Stream.of(new Origin(entry.origin())));
    }
    Code first =
        new Code(code.domainId(), code.text(), entry.draft().style() == Draft.Style.ANY_CASE);
    return Stream.concat(
        idOf(entry),
        Stream.concat(Stream.of(first), entry.draft().past().otherCodes().stream())
            .flatMap(each -> each.keys().stream()));
  }

  private static Stream<ShortCode.Key> keysOfAllCodes(Entry entry) {
    return Stream.concat(
            Stream.ofNullable(entry.code()),
            entry.draft().past().otherCodes().stream().map(Code::shortCode))
        .flatMap(code -> code.visitKeys().stream());
  }

  /** The holder of each key that these entries use, among stored links and earlier batches. */
  Map<Record, Holder> of(List<Entry> entries) {
    Map<Record, Holder> holders = stored(entries);
    recent.forEach(claims -> claims.forEach(holders::putIfAbsent));
    return holders;
  }

  private Map<Record, Holder> stored(List<Entry> entries) {
    Map<Record, Holder> holders = new HashMap<>();
    BiConsumer<Record, Links.Summary> add =
        (key, link) -> holders.put(key, holder(link, link.url()));
    Map<ShortCode.Key, Links.Summary> byCode =
        links.summaries(entries.stream().flatMap(Holders::keysOfAllCodes));
    byCode.forEach(add);
    Map<ExternalId, Long> byId =
        externalIds.holders(entries.stream().flatMap(Holders::idOf).toList());
    Map<Long, Links.Summary> identified =
        byId.isEmpty() ? Map.of() : links.summariesById(byId.values());
    byId.forEach((id, link) -> add.accept(id, requireNonNull(identified.get(link))));

    List<Entry> codeless = entries.stream().filter(entry -> entry.code() == null).toList();
    links
        .summariesByReuseKey(
            codeless.stream()
                .map(entry -> entry.draft().reuseKey())
                .filter(Objects::nonNull)
                .toList())
        .forEach((key, link) -> add.accept(new Reuse(key), link));
    EntryStore.madeFor(codeless, sql, links)
        .forEach(
            (digest, link) ->
                holders.put(
                    new Origin(digest),
                    holder(link, link.deleted() ? Digest.shortened("") : link.url())));

    if (scratch != null) {
      Map<UUID, Record> keys = new HashMap<>();
      Stream.concat(
              entries.stream()
                  .<Record>flatMap(
                      entry ->
                          entry.code() == null
                              ? lookUps(entry)
                              : Stream.concat(idOf(entry), keysOfAllCodes(entry))),
              Stream.concat(byCode.values().stream(), identified.values().stream())
                  .map(link -> new Updated(link.id())))
          .forEach(key -> keys.put(digest(key), key));
      sql.query(
          "select spelling, url from import_claim where job_id = ? and spelling = any (?)",
          row -> {
            Record key = keys.get(row.getObject(1, UUID.class));
            holders.put(
                key,
                new Holder(
                    row.getObject(2, UUID.class),
                    holders.containsKey(key) ? holders.get(key).code() : null,
                    null));
          },
          scratch,
          keys.keySet().toArray(UUID[]::new));
    }
    return holders;
  }

  private Holder holder(Links.Summary link, UUID url) {
    return new Holder(
        link.open() || options.caller().manages(link.owner()) ? url : null,
        link.code().text(),
        link);
  }

  void remember(Map<Record, Holder> claims) {
    recent.addFirst(claims);
    if (recent.size() > ImportRun.BATCHES_IN_FLIGHT) {
      recent.removeLast();
    }
    if (scratch != null) {
      sql.update(
          "insert into import_claim select ?, * from unnest(?::uuid[], ?::uuid[]) on conflict do"
              + " nothing",
          scratch,
          claims.keySet().stream().map(Holders::digest).toArray(UUID[]::new),
          claims.values().stream().map(Holder::url).toArray(UUID[]::new));
    }
  }

  private static UUID digest(Record key) {
    return Digest.shortened(key.toString());
  }
}
