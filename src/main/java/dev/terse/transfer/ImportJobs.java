package dev.terse.transfer;

import dev.terse.access.Caller;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.store.ChangeLog;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * The reports of imports. They are kept in PostgreSQL for a week, so that any node can show them.
 */
@Component
public final class ImportJobs {
  static final String RUN_AGAIN =
      " Run the same file again: the rows that went in will be skipped.";

  private final JdbcTemplate sql;
  private final ChangeLog changes;

  ImportJobs(JdbcTemplate sql, ChangeLog changes) {
    this.sql = sql;
    this.changes = changes;
  }

  public ImportReport get(Caller caller, UUID id) {
    return sql
        .query(
            "select report, seen_at < now() - interval '20 seconds' from import_job where id = ?"
                + " and (? or owner = ?)",
            (row, n) -> {
              ImportReport report = Json.MAPPER.readValue(row.getString(1), ImportReport.class);
              return report.state().equals("running") && row.getBoolean(2)
                  ? report.failed(0, "The server stopped during this import." + RUN_AGAIN)
                  : report;
            },
            id,
            caller.seesAllOwners(),
            caller.owner())
        .stream()
        .findAny()
        .orElseThrow(() -> new Problem(ProblemType.NOT_FOUND, "There is no such import."));
  }

  void add(ImportReport report, Caller caller) {
    sql.update(
        "insert into import_job values (?, ?, ?::json, now())",
        report.id(),
        caller.owner(),
        Json.MAPPER.writeValueAsString(report));
  }

  void save(ImportReport report) {
    sql.update(
        "update import_job set report = ?::json, seen_at = now() where id = ?",
        Json.MAPPER.writeValueAsString(report),
        report.id());
  }

  void touch(UUID id) {
    changes.whileDatabaseAnswers(
        () -> sql.update("update import_job set seen_at = now() where id = ?", id));
  }

  void addResults(UUID id, List<Result> results) {
    if (!results.isEmpty()) {
      sql.update(
          "insert into import_result select ?, coalesce(max(number), 0) + 1, ?::json from"
              + " import_result where job_id = ?",
          id,
          Json.MAPPER.writeValueAsString(results),
          id);
    }
  }

  /** One batch of results, counted from 1, or none after the last. */
  List<Result> results(UUID id, int number) {
    return sql
        .queryForList(
            "select results from import_result where job_id = ? and number = ?",
            String.class,
            id,
            number)
        .stream()
        .flatMap(json -> Stream.of(Json.MAPPER.readValue(json, Result[].class)))
        .toList();
  }

  @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.HOURS)
  void prune() {
    changes.whileDatabaseAnswers(
        () ->
            sql.update(
                """
                delete from import_job where seen_at < now() - interval '7 days';
                delete from import_claim where job_id not in (select id from import_job where seen_at > now() - interval '1 hour')
                """));
  }
}
