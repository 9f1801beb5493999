package dev.terse.job;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.People;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Slice;
import dev.terse.platform.store.DatabaseHealth;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the reports of jobs in PostgreSQL for a week, so that any node can show or cancel one. */
@Component
public final class JobStore implements People.OwnerUsage {
  private static final int LISTED = 50;
  private static final int PAGE = 25;

  /**
   * A manager sees the jobs of others, except those that have touched a domain which is closed to
   * them. Until a job has run to its end, it may be about any domain.
   */
  private static final String VISIBLE =
      "kind = ? and (owner = ? or ? and (cardinality(?::integer[]) = 0 or not domains &&"
          + " ?::integer[]))";

  private final JdbcTemplate sql;
  private final TransactionTemplate transaction;
  private final DatabaseHealth database;

  private final Domains domains;
  private final Audit audit;

  /**
   * The jobs that run or wait on this node, each with the check that ends it if its caller has lost
   * access.
   */
  final Map<UUID, Runnable> alive = new ConcurrentHashMap<>();

  private record Stored<R>(R report, boolean silent) {}

  JobStore(
      JdbcTemplate sql,
      TransactionTemplate transaction,
      DatabaseHealth database,
      Domains domains,
      Audit audit) {
    this.domains = domains;
    this.audit = audit;
    this.sql = sql;
    this.transaction = transaction;
    this.database = database;
  }

  <R extends Report<R>> void add(Kind<R> kind, Caller caller, R report, String subject) {
    transaction.executeWithoutResult(
        status -> {
          sql.update(
              """
              insert into import_job (id, kind, owner, report, seen_at) values (?, ?, ?, '{}', now())
              """,
              report.id(),
              kind.name(),
              caller.owner());
          save(kind, report);
          if (!report.dryRun()) {
            audit.record(caller, kind.started(), subject);
          }
        });
  }

  <R extends Report<R>> void cancel(Kind<R> kind, Caller caller, R report) {
    audit.recordIf(
        caller,
        kind.cancelled(),
        report.subject(),
        () ->
            update(kind, report.id(), running -> running.ended(Report.CANCELLED, null))
                && !report.dryRun());
  }

  @Override
  public boolean isUsedBy(String owner) {
    return !sql.queryForList("select from import_job where owner = ? limit 1", owner).isEmpty();
  }

  /**
   * A job whose node has gone silent is ended here. If that node comes back, it finds the job ended
   * and stops.
   */
  <R extends Report<R>> R get(Kind<R> kind, Caller caller, UUID id) {
    Stored<R> stored = read(kind, VISIBLE + " and id = ?", visibleTo(caller, kind, id));
    if (stored.report().running() && stored.silent()) {
      String cause = "The server stopped during this " + kind.name() + ".";
      update(kind, id, report -> report.ended(Report.FAILED, cause));
      return read(kind, "id = ?", id).report();
    }
    return stored.report();
  }

  /** The arguments of {@link #VISIBLE}, followed by these. */
  private @Nullable Object[] visibleTo(Caller caller, Kind<?> kind, @Nullable UUID... more) {
    int[] closed =
        domains.privateOnes().stream()
            .filter(domain -> !domain.isOpenTo(caller))
            .mapToInt(Domain::id)
            .toArray();
    return Stream.<@Nullable Object>concat(
            Stream.of(kind.name(), caller.owner(), caller.managesAllLinks(), closed, closed),
            Stream.of(more))
        .toArray();
  }

  void setDomains(UUID id, Set<Integer> touched) {
    sql.update(
        "update import_job set domains = ? where id = ?", touched.toArray(Integer[]::new), id);
  }

  <R extends Report<R>> List<R> recent(Kind<R> kind, Caller caller) {
    return newest(kind, caller, null, "true", LISTED);
  }

  /**
   * The reports are matched as text, because PostgreSQL cannot parse one that holds a NUL
   * character.
   */
  <R extends Report<R>> Slice<R> realRuns(Kind<R> kind, Caller caller, @Nullable UUID before) {
    String real = "strpos(report::text, '\"dryRun\":true') = 0";
    return Slice.of(newest(kind, caller, before, real, PAGE + 1), PAGE, report -> 0);
  }

  private <R extends Report<R>> List<R> newest(
      Kind<R> kind, Caller caller, @Nullable UUID before, String condition, int limit) {
    String query =
        """
        select id from import_job
        where %s and (created_at, id) < (coalesce((select created_at from import_job where id = ?), 'infinity'), ?::uuid) and %s
        order by created_at desc, id desc limit %s
        """
            .formatted(VISIBLE, condition, limit);
    @Nullable Object[] values = visibleTo(caller, kind, before, before);
    return sql.query(query, (row, n) -> row.getObject(1, UUID.class), values).stream()
        .map(id -> get(kind, caller, id).brief())
        .toList();
  }

  /**
   * Changes the report of a running job, in the current transaction if there is one. Returns false
   * if the job has ended.
   */
  <R extends Report<R>> boolean update(Kind<R> kind, UUID id, UnaryOperator<R> change) {
    return transaction.execute(
        status -> {
          R report = read(kind, "id = ? for no key update", id).report();
          R changed = report.running() ? change.apply(report) : report;
          if (!changed.equals(report)) {
            save(kind, changed);
          }
          return report.running();
        });
  }

  private <R extends Report<R>> Stored<R> read(
      Kind<R> kind, String condition, @Nullable Object... values) {
    String query =
        "select report, additions, later_additions, seen_at < now() - interval '20 seconds' from"
            + " import_job where ";
    RowMapper<Stored<R>> reader =
        (row, n) -> {
          ObjectNode fields = (ObjectNode) Json.MAPPER.readTree(row.getString(1));
          fields.setAll((ObjectNode) Json.MAPPER.readTree(row.getString(2)));
          fields.setAll((ObjectNode) Json.MAPPER.readTree(row.getString(3)));
          return new Stored<>(Json.MAPPER.treeToValue(fields, kind.type()), row.getBoolean(4));
        };
    return sql.query(query + condition, reader, values).stream()
        .findAny()
        .orElseThrow(
            () -> new Problem(ProblemType.NOT_FOUND, "There is no such " + kind.name() + "."));
  }

  private <R extends Report<R>> void save(Kind<R> kind, R report) {
    ObjectNode fields = Json.MAPPER.valueToTree(report);
    ObjectNode additions = Kind.Additions.takeFrom(fields, kind.additions().sinceFirstRelease());
    ObjectNode later = Kind.Additions.takeFrom(fields, kind.additions().sinceSecondRelease());
    sql.update(
        """
        update import_job set report = ?::json, additions = ?::json, later_additions = ?::json, seen_at = clock_timestamp()
        where id = ?
        """,
        fields.toString(),
        additions.toString(),
        later.toString(),
        report.id());
  }

  /** A job that waits, or is between two transactions, would otherwise notice only much later. */
  @Scheduled(fixedDelay = 1000)
  void checkAccess() {
    alive.values().forEach(database::whileUp);
  }

  @Scheduled(fixedDelay = 3000)
  void showSignsOfLife() {
    String update = "update import_job set seen_at = now() where id = ?";
    alive.keySet().forEach(id -> database.whileUp(() -> sql.update(update, id)));
  }

  /** One at a time, since each may take a million rows of other tables with it. */
  @Scheduled(fixedDelay = 10, initialDelay = 10, timeUnit = TimeUnit.MINUTES)
  void prune() {
    database.whileUp(
        () ->
            sql.queryForList(
                    """
                    select id from import_job where seen_at < now() - interval '7 days'
                    order by seen_at desc limit 10000
                    """,
                    UUID.class)
                .forEach(id -> sql.update("delete from import_job where id = ?", id)));
  }
}
