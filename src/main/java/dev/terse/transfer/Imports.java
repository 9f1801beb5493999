package dev.terse.transfer;

import dev.terse.cell.ThisCell;
import dev.terse.domain.Destinations;
import dev.terse.domain.Domains;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Takes in files, and imports them in the background, one at a time. */
@Component
final class Imports implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Imports.class);
  private static final int MAX_FILES = 8;

  private final Uploads uploads;
  private final ImportJobs jobs;
  private final ThisCell cell;
  private final EntryStore store;
  private final Domains domains;
  private final Destinations destinations;
  private final JdbcTemplate sql;
  private final Clock clock;
  private final Semaphore places = new Semaphore(MAX_FILES);
  private final Map<UUID, Path> unfinished = new ConcurrentHashMap<>();
  private final ExecutorService reader =
      Executors.newSingleThreadExecutor(new CustomizableThreadFactory("import-"));
  private final ExecutorService writers =
      Executors.newFixedThreadPool(
          ImportRun.BATCHES_IN_FLIGHT, new CustomizableThreadFactory("import-writer-"));

  Imports(
      Uploads uploads,
      ImportJobs jobs,
      EntryStore store,
      Domains domains,
      Destinations destinations,
      JdbcTemplate sql,
      Clock clock,
      ThisCell cell) {
    this.uploads = uploads;
    this.cell = cell;
    this.jobs = jobs;
    this.store = store;
    this.domains = domains;
    this.destinations = destinations;
    this.sql = sql;
    this.clock = clock;
  }

  ImportReport start(ImportOptions options, InputStream body, long declaredBytes)
      throws IOException {
    if (!places.tryAcquire()) {
      throw new Problem(
          ProblemType.UNAVAILABLE,
          MAX_FILES + " imports are waiting already. Try again when one has ended.");
    }
    UUID id = UUID.randomUUID();
    try {
      Path file = uploads.save(body, declaredBytes);
      unfinished.put(id, file);
      ImportReport report = ImportReport.waiting(id, options.dryRun());
      jobs.add(report, options.caller());
      reader.execute(() -> run(id, options, file));
      return report;
    } catch (IOException | RuntimeException failure) {
      forget(id);
      throw failure;
    }
  }

  private void run(UUID id, ImportOptions options, Path file) {
    Triage triage = new Triage(sql, options.dryRun() ? id : null);
    try {
      jobs.save(
          new ImportRun(
                  id,
                  options,
                  jobs,
                  triage,
                  entries -> CompletableFuture.supplyAsync(() -> store.store(entries), writers))
              .run(file, domains, destinations, cell, clock));
      triage.forgetClaims();
    } catch (DataAccessException away) {
      log.warn(
          "The end of import {} could not be recorded: {}",
          id,
          away.getMostSpecificCause().toString());
    } finally {
      forget(id);
    }
  }

  @Scheduled(fixedDelay = 3000)
  void showSignsOfLife() {
    unfinished.keySet().forEach(jobs::touch);
  }

  private void forget(UUID id) {
    Path file = unfinished.remove(id);
    if (file != null) {
      uploads.delete(file);
    }
    places.release();
  }

  @Override
  public void close() {
    reader.shutdownNow();
    writers.shutdown();
  }
}
