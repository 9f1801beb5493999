package dev.terse.transfer;

import dev.terse.cell.ThisCell;
import dev.terse.domain.Destinations;
import dev.terse.domain.Domains;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.layout.Layout;
import dev.terse.layout.Row;
import dev.terse.layout.Table;
import dev.terse.layout.UnreadableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One import: it surveys the file, and then takes its rows in batches. */
final class ImportRun {
  /** PostgreSQL indexes these while the next is being read. */
  static final int BATCHES_IN_FLIGHT = 2;

  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_CHARS = 2 << 20;
  private static final int MAX_PROBLEMS = 1000;

  private final UUID id;
  private final ImportOptions options;
  private final ImportJobs jobs;
  private final Triage triage;
  private final Function<List<Entry>, CompletableFuture<List<Result>>> store;
  private final Deque<Batch> inFlight = new ArrayDeque<>();
  private final Map<Result.Kind, Long> counts = new EnumMap<>(Result.Kind.class);
  private final List<ImportReport.RowProblem> problems = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private Batch batch = new Batch();
  private @Nullable Layout layout;
  private long rows;
  private long rowsDone;

  private static final class Batch {
    final List<Entry> entries = new ArrayList<>();
    final List<Result> results = new ArrayList<>();
    CompletableFuture<List<Result>> stored = CompletableFuture.completedFuture(List.of());
    int rows;
    int chars;
  }

  ImportRun(
      UUID id,
      ImportOptions options,
      ImportJobs jobs,
      Triage triage,
      Function<List<Entry>, CompletableFuture<List<Result>>> store) {
    this.id = id;
    this.options = options;
    this.jobs = jobs;
    this.triage = triage;
    this.store = store;
  }

  /** Returns the last report, which is the caller's to save. */
  ImportReport run(
      Path file, Domains domains, Destinations destinations, ThisCell cell, Clock clock) {
    try {
      Table table = Table.open(file);
      layout = table.header().layout();
      Survey survey = new Survey(table, domains, options);
      rows = survey.rows();
      warnings.addAll(survey.remarks());
      Entries entries =
          new Entries(destinations, cell, options, survey, layout, clock.instant(), warnings::add);
      table.read(row -> take(row, entries));
      send();
      finishUntil(0);
      return report("done");
    } catch (UnreadableFile refused) {
      return report("failed").failed(refused.line(), String.valueOf(refused.getMessage()));
    } catch (IOException | RuntimeException failure) {
      return report("failed").failed(0, Problem.from(failure).getMessage() + ImportJobs.RUN_AGAIN);
    }
  }

  private void take(Row row, Entries entries) {
    try {
      for (Entry entry : entries.of(row)) {
        batch.entries.add(entry);
        batch.chars += entry.draft().url().length();
      }
    } catch (Problem bad) {
      batch.results.add(Result.rejected(row.line(), bad.getMessage()));
    }
    if (++batch.rows == BATCH_ROWS || batch.chars > BATCH_CHARS) {
      send();
    }
  }

  private void send() {
    if (Thread.currentThread().isInterrupted()) {
      throw new Problem(ProblemType.UNAVAILABLE, "The server was stopped.");
    }
    List<Entry> fresh = triage.sort(batch.entries, batch.results);
    finishUntil(BATCHES_IN_FLIGHT - 1);
    if (options.dryRun()) {
      fresh.forEach(
          entry -> batch.results.add(Result.of(entry, Result.Kind.IMPORTED, entry.draft().code())));
    } else if (!fresh.isEmpty()) {
      batch.stored = store.apply(fresh);
    }
    inFlight.add(batch);
    batch = new Batch();
  }

  private void finishUntil(int left) {
    while (inFlight.size() > left) {
      Batch done = inFlight.remove();
      done.results.addAll(done.stored.join());
      done.results.sort(Comparator.comparingLong(Result::line));
      for (Result result : done.results) {
        counts.merge(result.kind(), 1L, Long::sum);
        if (result.detail() != null && problems.size() < MAX_PROBLEMS) {
          problems.add(new ImportReport.RowProblem(result.line(), result.detail()));
        }
      }
      rowsDone += done.rows;
      jobs.addResults(id, done.results);
      jobs.save(report("running"));
    }
  }

  private ImportReport report(String state) {
    return new ImportReport(
        id,
        state,
        options.dryRun(),
        layout == null ? null : layout.label(),
        rows,
        rowsDone,
        count(Result.Kind.IMPORTED),
        count(Result.Kind.SKIPPED),
        count(Result.Kind.REJECTED),
        List.copyOf(problems),
        List.copyOf(warnings),
        null);
  }

  private long count(Result.Kind kind) {
    return counts.getOrDefault(kind, 0L);
  }
}
