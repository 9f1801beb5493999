package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkEvent;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.RequestMemory;
import dev.terse.transfer.file.Entry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * The first rows of an import as they were read, with no password. They expire with the import's
 * report.
 */
@Component
record ImportSamples(JdbcTemplate sql, Domains domains, LinkAccess access, RequestMemory memory) {
  private static final int MAX_ROWS = 10;
  private static final int MAX_CHARS = 50_000;

  void add(UUID job, List<Entry> entries, List<Result> results) {
    for (int n = 0, chars = 0; n < Math.min(MAX_ROWS, entries.size()) && chars < MAX_CHARS; n++) {
      Entry entry = entries.get(n);
      String item = Json.MAPPER.writeValueAsString(item(entry));
      // A rejected row has no link, but may name one.
      ShortCode code = Optional.ofNullable(results.get(n).shortCode()).orElse(entry.code());
      Draft draft = entry.draft();
      String insert = "insert into import_sample values (?, ?, ?, ?, ?, ?)";
      sql.update(
          insert,
          job,
          n,
          code == null ? draft.domainId() : code.domainId(),
          code == null ? null : code.text(),
          draft.settings().url(),
          item);
      chars += item.length();
    }
  }

  /** Only the rows whose links the caller would manage. */
  List<Map<String, Object>> of(UUID job, Caller caller) {
    String bytes =
        "select 12 * coalesce(sum(octet_length(item)), 0) from import_sample where job_id = ?";
    memory.reserve(requireNonNull(sql.queryForObject(bytes, Long.class, job)));
    String query = "select item from import_sample where job_id = ? order by number";
    return sql.queryForList(query, String.class, job).stream()
        .map(Json.MAPPER.readerForMapOf(Object.class)::<Map<String, Object>>readValue)
        .filter(
            row ->
                access.manages(
                    caller,
                    domains.serving(String.valueOf(row.get("domain"))).id(),
                    String.valueOf(row.get("owner"))))
        .toList();
  }

  private Map<String, Object> item(Entry entry) {
    Draft draft = entry.draft();
    Map<String, @Nullable Object> item = new LinkedHashMap<>();
    item.put("line", entry.line());
    item.put(
        "code", entry.isFallback() ? requireNonNull(draft.code()).replace("/", "") : draft.code());
    item.put("domain", domains.byId(draft.domainId()).host());
    Setting.all().stream()
        .filter(
            setting ->
                setting != Setting.PASSWORD
                    && setting.isSetIn(draft.settings())
                    && (setting != Setting.URL || entry.canCreate()))
        .forEach(setting -> item.put(setting.name(), setting.of(draft.settings())));
    item.put("hasPassword", draft.settings().passwordHash() == null ? null : true);
    item.put("deleted", draft.past().deleted() ? true : null);
    item.put(
        "otherCodes",
        draft.past().otherCodes().isEmpty()
            ? null
            : draft.past().otherCodes().stream().map(Code::text).toList());
    item.put("createdAt", draft.createdAt());
    item.put("clicks", draft.past().clicks());
    item.values().removeIf(Objects::isNull);
    return item;
  }

  /**
   * A dry run's row has no code if it would get a new one, so rows are also found by their
   * destination and their external ID.
   */
  @EventListener
  void forget(LinkEvent.Erased erased) {
    sql.update(
        """
        delete from import_sample
        where url = any (?) or item::json ->> 'externalId' = any (?)
          or url in (select url from import_sample where domain_id || '/' || code = any (?))
        """,
        erased.changes().stream().map(change -> change.before().url()).toArray(String[]::new),
        erased.changes().stream()
            .map(change -> change.before().externalId())
            .toArray(String[]::new),
        erased.changes().stream()
            .flatMap(change -> change.link().codes().stream())
            .map(code -> code.shortCode().toString())
            .toArray(String[]::new));
  }
}
