package dev.terse.transfer;

import dev.terse.platform.http.Json;
import dev.terse.platform.store.DatabaseHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** What became of each row of an import, a batch at a time. It expires with the import's report. */
@Component
record ImportResults(JdbcTemplate sql, DatabaseHealth database) {
  void add(UUID id, int batch, List<Result> results) {
    if (!results.isEmpty()) {
      sql.update(
          "insert into import_result values (?, ?, ?::json)",
          id,
          batch,
          Json.MAPPER.writeValueAsString(results));
    }
  }

  /** Replaces some results of a stored batch, by their positions in it. */
  void replace(UUID id, int batch, Map<Integer, Result> replacements) {
    List<Result> results = new ArrayList<>(of(id, batch));
    replacements.forEach(results::set);
    sql.update(
        "update import_result set results = ?::json where job_id = ? and number = ?",
        Json.MAPPER.writeValueAsString(results),
        id,
        batch);
  }

  /** The numbers of the stored batches, in order. After a failure, one may be missing. */
  List<Integer> batches(UUID id) {
    return sql.query(
        "select number from import_result where job_id = ? order by 1",
        (row, n) -> row.getInt(1),
        id);
  }

  List<Result> of(UUID id, int batch) {
    String query = "select results from import_result where job_id = ? and number = ?";
    return sql.queryForList(query, String.class, id, batch).stream()
        .flatMap(json -> Stream.of(Json.MAPPER.readValue(json, Result[].class)))
        .toList();
  }

  @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.HOURS)
  void forgetClaimsOfStoppedImports() {
    database.whileUp(
        () ->
            sql.update(
                """
                delete from import_claim
                where job_id not in (select id from import_job where seen_at > now() - interval '1 hour')
                """));
  }
}
