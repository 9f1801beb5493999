package dev.terse.transfer;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.database;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.host.Domains;
import dev.terse.job.Job;
import dev.terse.job.JobQueue;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Slow;
import dev.terse.testing.Transaction;
import dev.terse.transfer.file.ImportOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lock holds each import in the middle of a batch, while it is cancelled or meets another. */
@Slow
class ImportRacesTest {
  private final String owner = Cell.word();
  private final String key =
      admin.post("/api/v1/keys", "{'name':'" + owner + "','role':'editor'}").text("key");
  private final Client editor = Cell.one.keyless.withKey(key);

  private byte[] file(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(n -> "a.example," + owner + n + "\n")
        .collect(Collectors.joining("", "url,alias\n", ""))
        .getBytes(UTF_8);
  }

  private static Transaction holdCode(String code) throws SQLException {
    Transaction lock = new Transaction(database);
    lock.sql.update(
        """
        insert into link (id, created_at, domain_id, redirect_status, forward_query, disabled, deleted, code, url, owner, created_by, tags)
        values (-1, now(), 1, 302, false, false, false, ?, '', '', '', '{}')
        """,
        code);
    return lock;
  }

  /** A node runs one import at a time, so a cancelled one has ended once the next has. */
  private void awaitIdle() {
    new Importer(editor).run("a.example", "dryRun=true");
  }

  @Test
  void aCancelledImportReportsExactlyWhatWentIn() throws SQLException {
    String path;
    try (Transaction lock = holdCode(owner + 1400)) {
      path = new Importer(editor).start(file(1500), "");
      await().until(() -> editor.get(path).json().get("imported").asInt() == 1000);
      editor.delete(path).expect(200);
    }
    awaitIdle();
    assertThat(Importer.summary(editor.get(path))).isEqualTo("cancelled 1000 0 0");
    assertThat(editor.get("/api/v1/links?total=true").text("total")).isEqualTo("1000");
    assertThat(editor.get(path + "/rows").body()).hasLineCount(1001);
    assertThat(editor.get("/api/v1/imports").each("state")).containsExactly("done", "cancelled");
  }

  @Test
  void aCancelledImportSetsNoRoot() throws SQLException {
    String host = owner + ".example";
    admin.post("/api/v1/domains", "{'host':'" + host + "'}").expect(201);
    byte[] file =
        ("Short link,Destination URL,Archived\nhttps://" + host + ",https://a.example/,No")
            .getBytes(UTF_8);
    try (Transaction lock = new Transaction(database)) {
      lock.sql.queryForList("select id from domain where host = ? for no key update", host);
      String path = new Importer(admin).start(file, "");
      database.awaitLockWaiters(1);
      admin.delete(path).expect(200);
    }
    awaitIdle();
    assertThat(database.number("select count(root_url) from domain where host = ?", host)).isZero();
    assertThat(Cell.browser.with("Host", host).get("/").location())
        .isNotEqualTo("https://a.example/");
  }

  /**
   * The file's last row would fail the survey, so the cancellation shows that the survey stopped
   * before it.
   */
  @Test
  void aCancelledImportStopsSurveyingItsFile(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("upload"),
            "url,created\n" + "a.example,\n".repeat(20_000) + "a.example,03/04/2024\n");
    Caller caller = new Caller(null, null, Set.of(Permission.CREATE));
    ImportOptions options = ImportOptions.of(caller, Map.of(), Cell.one.bean(Domains.class));
    Imports imports = Cell.one.bean(Imports.class);
    CompletableFuture<Throwable> ending = new CompletableFuture<>();
    JobQueue.Work<ImportReport> work =
        job -> {
          var run =
              new ImportRun(
                  Cell.one.bean(ImportRun.Steps.class),
                  ignoringUpdates(job),
                  file,
                  options,
                  Runnable::run);
          imports.cancel(caller, job.id());
          await().until(() -> catchThrowable(job::checkRunning) != null);
          ending.complete(catchThrowable(run::run));
        };
    imports.jobs().start(caller, ImportReport.waiting(options, Instant.now()), () -> work);
    assertThat(ending.orTimeout(30, TimeUnit.SECONDS).join())
        .hasStackTraceContaining("This import has ended.");
  }

  private static Job<ImportReport> ignoringUpdates(Job<ImportReport> job) {
    return new Job<>() {
      @Override
      public UUID id() {
        return job.id();
      }

      @Override
      public void update(UnaryOperator<ImportReport> change) {}

      @Override
      public void touches(int domainId) {}

      @Override
      public void checkRunning() {
        job.checkRunning();
      }
    };
  }

  @Test
  void theSameFileOnTwoNodesAtOnceIsImportedByOneAndSkippedByTheOther() throws SQLException {
    List<String> reports;
    try (Transaction lock = holdCode(owner + 10)) {
      reports =
          Stream.of(Cell.one, Cell.two)
              .map(node -> new Importer(node.keyless.withKey(key)).start(file(20), ""))
              .toList();
      database.awaitLockWaiters(2);
    }
    assertThat(reports.stream().map(new Importer(editor)::awaitEnd).map(Importer::summary))
        .containsExactlyInAnyOrder("done 20 0 0", "done 0 20 0");
  }

  @Test
  void soIsAFileWhoseRowsHaveNoCodes() throws SQLException {
    byte[] file = "url,title\na.example,One\na.example,Two".getBytes(UTF_8);
    List<String> reports;
    try (Transaction lock = new Transaction(database)) {
      lock.sql.execute("lock import_origin in share mode");
      reports =
          Stream.of(Cell.one, Cell.two)
              .map(node -> new Importer(node.keyless.withKey(key)).start(file, ""))
              .toList();
      database.awaitLockWaiters(2);
    }
    assertThat(reports.stream().map(new Importer(editor)::awaitEnd).map(Importer::summary))
        .containsExactlyInAnyOrder("done 2 0 0", "done 0 2 0");
    assertThat(editor.get("/api/v1/links").each("title")).containsExactlyInAnyOrder("One", "Two");
  }
}
