package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.host.Domains;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.link.LinkEvent;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.RequestMemory;
import dev.terse.transfer.file.Entry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
record ImportSamples(JdbcTemplate sql, Domains domains, RequestMemory memory) {
  private static final int MAX_ROWS = 10;
  private static final int MAX_CHARS = 50_000;

  void add(UUID job, Batch batch) {
    for (int n = 0, chars = 0;
        n < Math.min(MAX_ROWS, batch.entries.size()) && chars < MAX_CHARS;
        n++) {
      Entry entry = batch.entries.get(n);
      String item = Json.MAPPER.writeValueAsString(item(entry));
      sql.update(
          "insert into import_sample values (?, ?, ?, ?, ?, ?)",
          job,
          n,
          entry.draft().domainId(),
          batch.resultOf(entry).code(),
          entry.draft().settings().url(),
          item);
      chars += item.length();
    }
  }

  List<Map<String, Object>> of(UUID job) {
    memory.reserve(
        requireNonNull(
            sql.queryForObject(
                "select 12 * coalesce(sum(octet_length(item)), 0) from import_sample where job_id ="
                    + " ?",
                Long.class,
                job)));
    return sql.query(
        "select item from import_sample where job_id = ? order by number",
        (row, n) ->
            Json.MAPPER
                .readerForMapOf(Object.class)
                .<Map<String, Object>>readValue(row.getString(1)),
        job);
  }

  private Map<String, Object> item(Entry entry) {
    Draft draft = entry.draft();
    Map<String, @Nullable Object> item = new LinkedHashMap<>();
    item.put("line", entry.line());
    item.put("code", draft.code());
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
   * destination.
   */
  @EventListener
  void forgetErased(LinkEvent.Changed event) {
    if (event.action() == LinkEvent.Action.ERASED) {
      sql.update(
          "delete from import_sample where url = ? or url in (select url from import_sample where"
              + " domain_id || '/' || code = any (?))",
          event.before().url(),
          event.link().codes().stream()
              .map(code -> code.shortCode().toString())
              .toArray(String[]::new));
    }
  }
}
