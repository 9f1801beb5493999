package dev.terse.transfer;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.job.Job;
import dev.terse.job.JobQueue;
import dev.terse.job.JobStore;
import dev.terse.job.Kind;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.transfer.decide.FileClaims;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Takes in files, and imports them in the background, one at a time. */
@Component
public final class Imports implements AutoCloseable {
  private static final Kind<ImportReport> KIND =
      new Kind<>(
          "import",
          ImportReport.class,
          1,
          8,
          ImportReport.ADDITIONS,
          Audit.Action.IMPORT_STARTED,
          Audit.Action.IMPORT_CANCELLED);

  private final Uploads uploads;
  private final JobQueue<ImportReport> jobs;
  private final ImportRun.Steps steps;
  private final ImportSamples samples;
  private final Clock clock;
  private final ExecutorService writers =
      Executors.newFixedThreadPool(
          FileClaims.UNCOMMITTED_BATCHES, new CustomizableThreadFactory("import-writer-"));

  Imports(
      Uploads uploads,
      JobStore reports,
      Callers callers,
      ImportRun.Steps steps,
      ImportSamples samples,
      Clock clock) {
    this.uploads = uploads;
    this.jobs = new JobQueue<>(KIND, reports, callers);
    this.steps = steps;
    this.samples = samples;
    this.clock = clock;
  }

  public JobQueue<ImportReport> jobs() {
    return jobs;
  }

  /** The report with its sample. */
  public ImportReport get(Caller caller, UUID id) {
    ImportReport report = jobs.get(caller, id);
    return report.with(report.fingerprint(), samples.of(id, caller));
  }

  public ImportReport cancel(Caller caller, UUID id) {
    ImportReport report = jobs.get(caller, id);
    if (report.running() && report.createdAt() == null) {
      throw new Problem(
          ProblemType.CONFLICT,
          "This import runs on a node of an older version, which cannot cancel it.");
    }
    return jobs.cancel(caller, id);
  }

  ImportReport start(ImportOptions options, InputStream body, long declaredBytes) {
    ImportReport report =
        ImportReport.waiting(options, clock.instant().truncatedTo(ChronoUnit.SECONDS));
    return jobs.start(
        options.caller(),
        report,
        () -> {
          Path file = uploads.save(body, declaredBytes);
          return new JobQueue.Work<>() {
            @Override
            public void run(Job<ImportReport> job) throws IOException {
              read(job, options, file);
            }

            @Override
            public void close() {
              uploads.delete(file);
            }
          };
        });
  }

  private void read(Job<ImportReport> job, ImportOptions options, Path file) throws IOException {
    String fingerprint = uploads.fingerprint(file);
    job.update(report -> report.with(fingerprint, null));
    try {
      new ImportRun(steps, job, file, options, writers).run();
    } catch (UnreadableFile refused) {
      job.update(report -> report.failed(refused));
    }
  }

  @Override
  public void close() {
    jobs.close();
    writers.shutdown();
  }
}
