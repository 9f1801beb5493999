package dev.terse.transfer;

import dev.terse.job.Job;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.decide.Decision;
import dev.terse.transfer.decide.FileClaims;
import dev.terse.transfer.decide.Planner;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.LinkFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * One import. It surveys the file, and then reads and decides one batch while PostgreSQL stores the
 * ones before it.
 */
final class ImportRun {
  private static final String HINT =
      "Some rows differ from the links that already have their codes. Those links stay as they are,"
          + " unless you set update.";

  private static final String ALIASES =
      "Rows that lead to another code become added codes of that link. They share its settings and"
          + " statistics, so their own titles, tags and clicks are not kept.";

  private final Steps steps;
  private final Job<ImportReport> job;
  private final LinkFile file;
  private final ImportOptions options;
  private final FileClaims claims;
  private final Executor writers;
  private final Deque<CompletableFuture<Void>> inFlight = new ArrayDeque<>();
  private final PostponedAliases aliases = new PostponedAliases();
  private Batch batch = new Batch(1);
  private boolean addsAliases;
  private boolean updateWouldMatter;

  /** What a file goes through, in this order. */
  @Component
  record Steps(
      LinkFile.Opener files,
      Planner planner,
      RowWriter writer,
      ImportSamples samples,
      ImportResults results) {}

  ImportRun(
      Steps steps, Job<ImportReport> job, Path upload, ImportOptions options, Executor writers)
      throws IOException {
    this.steps = steps;
    this.job = job;
    this.file = steps.files().open(upload, options, job::checkRunning);
    this.options = options;
    this.claims = steps.planner().claimsOf(job.id(), options);
    this.writers = writers;
  }

  void run() throws IOException {
    if (options.domain() != null) {
      job.touches(options.domain().id());
    }
    job.update(report -> report.about(describeFile()));
    file.read(this::take);
    send();
    finishUntil(0);
    aliases.settle(this::decideAliases, this::writeAliases);
    job.update(report -> report.about(describeFile()));
    claims.forget();
  }

  private ImportReport.FileFacts describeFile() {
    List<String> warnings =
        Stream.concat(
                file.warnings().stream(),
                Stream.of(updateWouldMatter ? HINT : null, addsAliases ? ALIASES : null)
                    .filter(Objects::nonNull))
            .toList();
    return new ImportReport.FileFacts(
            file.layout(),
            file.rows(),
            warnings,
            file.encoding(),
            Map.of(),
            file.headings(),
            null,
            null)
        .with(file.tabs());
  }

  private void take(long line, Supplier<Entry> entry) {
    job.checkRunning();
    try {
      Entry row = entry.get();
      if (row.aliasOf() == null) {
        batch.add(row);
      } else {
        aliases.add(row, batch);
      }
    } catch (Problem bad) {
      batch.addRejected(line, bad.getMessage());
    }
    if (batch.isFull()) {
      send();
    }
  }

  private void send() {
    Batch full = batch;
    batch = new Batch(full.number + 1);
    Planner.Plan plan =
        steps.planner().plan(full.entries, options, claims, !updateWouldMatter, job::checkRunning);
    plan.domains().forEach(job::touches);
    updateWouldMatter |= plan.updateWouldMatter();
    ImportReport.FileFacts facts = describeFile();
    boolean waits = plan.decisions().stream().anyMatch(Decision::waitsForEarlierRows);
    finishUntil(waits ? 0 : FileClaims.UNCOMMITTED_BATCHES - 1);
    Runnable write =
        () ->
            steps
                .writer()
                .write(plan.decisions(), options, results -> record(full, results, facts));
    inFlight.add(CompletableFuture.runAsync(write, writers));
  }

  private void record(Batch written, List<Result> ofEntries, ImportReport.FileFacts facts) {
    if (written.number == 1) {
      steps.samples().add(job.id(), written.entries, ofEntries);
    }
    List<Result> results = written.results(ofEntries);
    steps.results().add(job.id(), written.number, results);

    job.update(report -> report.about(facts).plus(written.decided(results)));
  }

  private List<Decision> decideAliases(List<Entry> rows) {
    Planner.Plan plan = steps.planner().planAliases(rows, options, claims, job::checkRunning);
    plan.domains().forEach(job::touches);
    addsAliases |= plan.decisions().stream().anyMatch(Decision.AddCode.class::isInstance);
    return plan.decisions();
  }

  private void writeAliases(List<Decision> decisions) {
    if (!decisions.isEmpty()) {
      steps.writer().write(decisions, options, results -> recordAliases(decisions, results));
    }
  }

  private void recordAliases(List<Decision> decisions, List<Result> results) {
    Map<Integer, Map<Integer, Result>> byBatch = new TreeMap<>();
    for (int n = 0; n < results.size(); n++) {
      PostponedAliases.Place place = aliases.placeOf(decisions.get(n).entry());
      byBatch
          .computeIfAbsent(place.batch(), number -> new HashMap<>())
          .put(place.position(), results.get(n));
    }
    byBatch.forEach((number, placed) -> steps.results().replace(job.id(), number, placed));
    job.update(report -> report.plus(results));
  }

  private void finishUntil(int left) {
    while (inFlight.size() > left) {
      inFlight.remove().join();
    }
  }
}
