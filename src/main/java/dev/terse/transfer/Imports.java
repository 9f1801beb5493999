package dev.terse.transfer;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.job.Job;
import dev.terse.job.JobQueue;
import dev.terse.job.JobStore;
import dev.terse.job.Kind;
import dev.terse.link.CodePaths;
import dev.terse.link.ExternalIds;
import dev.terse.link.Links;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.LinkFile;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.jdbc.core.JdbcTemplate;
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
  private final EntryStore store;
  private final LinkFile.Opener files;
  private final JdbcTemplate sql;
  private final Links links;
  private final CodePaths paths;
  private final ExternalIds externalIds;
  private final ExecutorService writers =
      Executors.newFixedThreadPool(
          ImportRun.BATCHES_IN_FLIGHT, new CustomizableThreadFactory("import-writer-"));

  Imports(
      Uploads uploads,
      JobStore reports,
      Callers callers,
      EntryStore store,
      LinkFile.Opener files,
      JdbcTemplate sql,
      Links links,
      CodePaths paths,
      ExternalIds externalIds) {
    this.externalIds = externalIds;
    this.uploads = uploads;
    this.jobs = new JobQueue<>(KIND, reports, callers);
    this.store = store;
    this.files = files;
    this.sql = sql;
    this.links = links;
    this.paths = paths;
  }

  public JobQueue<ImportReport> jobs() {
    return jobs;
  }

  /** The report with its sample. */
  public ImportReport get(Caller caller, UUID id) {
    ImportReport report = jobs.get(caller, id);
    return report.with(
        report.fingerprint(),
        store.samples().of(id).stream()
            .filter(row -> caller.manages(String.valueOf(row.get("owner"))))
            .toList());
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
        ImportReport.waiting(options, files.clock().instant().truncatedTo(ChronoUnit.SECONDS));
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
    Holders holders = new Holders(sql, links, externalIds, options, job.id());
    DuplicateFilter duplicates = new DuplicateFilter(holders, paths, externalIds, options);
    try {
      new ImportRun(job, files.open(file, options), options, duplicates, store, writers).run();
    } catch (UnreadableFile refused) {
      job.update(report -> report.failed(refused));
    }
    holders.forgetClaims();
  }

  @Override
  public void close() {
    jobs.close();
    writers.shutdown();
  }
}
