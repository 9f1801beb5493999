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
import java.util.List;
import java.util.Map;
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

  private final Steps steps;
  private final Job<ImportReport> job;
  private final LinkFile file;
  private final ImportOptions options;
  private final FileClaims claims;
  private final Executor writers;
  private final Deque<CompletableFuture<Void>> inFlight = new ArrayDeque<>();
  private Batch batch = new Batch(1);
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
    job.update(report -> report.about(describeFile()));
    claims.forget();
  }

  private ImportReport.FileFacts describeFile() {
    List<String> warnings =
        Stream.concat(file.warnings().stream(), Stream.ofNullable(updateWouldMatter ? HINT : null))
            .toList();
    return new ImportReport.FileFacts(
        file.layout(), file.rows(), warnings, file.encoding(), Map.of(), file.headings());
  }

  private void take(long line, Supplier<Entry> entry) {
    job.checkRunning();
    try {
      batch.add(entry.get());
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
    job.update(report -> report.about(facts).plus(results));
  }

  private void finishUntil(int left) {
    while (inFlight.size() > left) {
      inFlight.remove().join();
    }
  }
}
