package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Jar;
import dev.terse.testing.Node;
import dev.terse.testing.Relay;
import dev.terse.testing.Reply;
import dev.terse.testing.Servers;
import dev.terse.testing.Slow;
import dev.terse.testing.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar on its embedded database, stopped in every way. */
@Slow
class RestartIT {
  @TempDir Path folder;

  private ProcessHandle postmaster() throws IOException {
    return ProcessHandle.of(
            Long.parseLong(
                Files.readAllLines(folder.resolve("data/postgres/postmaster.pid")).get(0)))
        .orElseThrow();
  }

  @Test
  void everyAcknowledgedLinkOutlivesEveryKindOfStop() throws Exception {
    List<Reply> links = new ArrayList<>();
    Consumer<Client> checkAndAdd =
        client -> {
          links.forEach(
              link ->
                  assertThat(client.get("/" + link.text("code")).location())
                      .isEqualTo(link.text("url")));
          links.add(client.form("/shorten", "url=example.com/" + links.size()).expect(201));
        };
    String key;
    try (Jar first = new Jar(folder, Map.of("TERSE_BASE_URL", ""))) {
      checkAndAdd.accept(first.client());
      assertThat(first.output().strip())
          .endsWith("/shorten -d url=https://example.com/")
          .doesNotContain(" WARN ");
      key =
          Pattern.compile("terse_\\w{32}")
              .matcher(first.output())
              .results()
              .findFirst()
              .orElseThrow()
              .group();
      checkDurableAndLocked();
      try (Jar second = new Jar(folder, Map.of())) {
        assertThat(second.exitCode()).isOne();
        assertThat(second.output().strip())
            .isEqualTo(
                "Terse cannot start: TERSE_DATA_DIR (./data) cannot be used: another Terse is"
                    + " running on it.");
      }
      checkAndAdd.accept(first.client());
      first.kill();
    }
    try (Jar afterKill = new Jar(folder, Map.of())) {
      checkAndAdd.accept(afterKill.client());
      assertThat(afterKill.output()).doesNotContain("admin key");
      ProcessHandle server = postmaster();
      afterKill.kill();
      List<ProcessHandle> children = server.children().toList();
      server.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    // As after a reboot, the old process number now belongs to something else.
    Path pidFile = folder.resolve("data/postgres/postmaster.pid");
    Files.writeString(
        pidFile,
        Files.readString(pidFile)
            .replaceFirst("\\d+", Long.toString(ProcessHandle.current().pid())));
    String clicked = links.get(0).text("code");
    try (Jar afterBoth = new Jar(folder, Map.of())) {
      Client client = afterBoth.client();
      checkAndAdd.accept(client);
      ProcessHandle killed = postmaster();
      killed.destroyForcibly();
      // Its sessions may outlive it for a moment.
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> !postmaster().equals(killed));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> client.form("/shorten", "url=revived.example").status() < 300);
      IntStream.range(0, 25).forEach(n -> client.asBrowser().get("/" + clicked).expect(302));
    }
    assertThat(pidFile).doesNotExist();
    Map<String, String> asOnAServer =
        Map.of("LOGGING_STRUCTURED_FORMAT_CONSOLE", "ecs", "TERSE_ANONYMOUS", "false");
    try (Jar afterStop = new Jar(folder, asOnAServer)) {
      Client admin = afterStop.client().withKey(key);
      checkAndAdd.accept(admin);
      await().until(() -> admin.get("/api/v1/links/" + clicked).json().get("clicks").asInt() == 25);
      assertThat(afterStop.output().lines())
          .singleElement()
          .satisfies(
              line ->
                  assertThat(JsonMapper.shared().readTree(line).get("message").asString())
                      .startsWith("Links are stored in the embedded PostgreSQL in ")
                      .contains(
                          "Terse is running", "/shorten -H \"Authorization: Bearer <key>\" -d"));
    }
  }

  @Test
  void aNodeThatWaitsForPostgresCanBeStopped() throws Exception {
    Database database = new Database();
    try (Relay relay = new Relay(database.address);
        Transaction blocker = new Transaction(database)) {
      relay.cut();
      try (Jar unreachable = Jar.on(folder, database.settings(relay))) {
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> unreachable.output().contains("Waiting for the PostgreSQL"));
        assertStopsWithoutAStackTrace(unreachable);
      }
      blocker.sql.execute("lock table flyway_schema_history");
      try (Jar migrating = Jar.on(folder, database.settings())) {
        database.awaitLockWaiters(1);
        assertStopsWithoutAStackTrace(migrating);
      }
    }
  }

  private static void assertStopsWithoutAStackTrace(Jar node) throws IOException {
    node.close();
    assertThat(node.exitCode()).isEqualTo(143);
    assertThat(node.output()).doesNotContain("\tat ");
  }

  @Test
  void aRestoreThatIsInterruptedStopsItsServer() throws IOException {
    Path pidFile = folder.resolve("data/postgres/postmaster.pid");
    String backup =
        Path.of("src/test/resources/formats/backup-1-schema-5.zip").toAbsolutePath().toString();
    try (Jar unused = new Jar(folder, Map.of(), List.of("restore", backup))) {
      await()
          .pollInterval(Duration.ofMillis(5))
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.exists(pidFile));
    }
    assertThat(pidFile).doesNotExist();
  }

  private void checkDurableAndLocked() throws IOException {
    String url =
        "jdbc:postgresql://127.0.0.1:"
            + Files.readAllLines(folder.resolve("data/postgres/postmaster.pid")).get(3)
            + "/postgres";
    assertThatThrownBy(() -> DriverManager.getConnection(url, "terse", "guess"))
        .hasMessageContaining("password");
    var sql =
        new JdbcTemplate(
            new DriverManagerDataSource(
                url, "terse", Files.readString(folder.resolve("data/postgres.password"))));
    assertThat(
            Stream.of("fsync", "synchronous_commit", "full_page_writes")
                .map(name -> sql.queryForObject("show " + name, String.class)))
        .containsOnly("on");
    assertThat(
            sql.queryForObject(
                "select source from pg_settings where name = 'shared_buffers'", String.class))
        .isEqualTo("command line");
    assertThat(sql.queryForObject("show server_version", String.class)).startsWith("18.");
  }

  @Test
  void anEditSpreadsThoughItsNodeIsKilledJustAfterTheCommit() throws Exception {
    Database database = new Database();
    try (Relay relay = new Relay(database.address);
        Node survivor = new Node(database, Node.redisAt(Servers.REDIS));
        Jar victim = Jar.on(folder, database.settings(relay), Node.redisAt(Servers.REDIS))) {
      Client admin = victim.client().withKey(Node.ADMIN_KEY);
      String code = survivor.admin.shorten("{'url':'old.example'}");
      survivor.keyless.get("/" + code).expect(302);
      Relay.Trap commit = relay.holdAnswerTo("update change_clock", "COMMIT");
      var edit =
          CompletableFuture.runAsync(
              () -> admin.patch("/api/v1/links/" + code, "{'url':'new.example'}"));
      commit.awaitAnswer();
      victim.kill();
      Cell.withinTwoSeconds(
          () ->
              assertThat(survivor.keyless.get("/" + code).location())
                  .isEqualTo("https://new.example/"));
      assertThatThrownBy(edit::join).hasCauseInstanceOf(IOException.class);
      assertThat(folder.resolve("data")).doesNotExist();
    }
  }

  @Test
  void aBulkEditTellsTheTruthAndCanBeUndoneAfterItsNodeIsKilled() throws Exception {
    Database database = new Database();
    try (Relay relay = new Relay(database.address);
        Node survivor = new Node(database);
        Jar victim = Jar.on(folder, database.settings(relay))) {
      survivor
          .admin
          .post(
              "/shorten/bulk",
              Collections.nCopies(600, "{'url':'a.example','reuse':false}").toString())
          .expect(200);
      // The first batch commits, and its node never hears of that.
      Client admin = victim.client().withKey(Node.ADMIN_KEY);
      Relay.Trap commit = relay.holdAnswerTo("update change_clock", "COMMIT");
      String path =
          "/api/v1/edits/"
              + admin
                  .post("/api/v1/edits", "{'filter':{'all':true},'change':{'title':'New'}}")
                  .text("id");
      commit.awaitAnswer();
      victim.kill();
      database.sql.update("update import_job set seen_at = seen_at - interval '20 seconds'");
      Reply report = survivor.admin.get(path);
      assertThat(report.text("state")).isEqualTo("failed");
      assertThat(report.json().get("changed").asLong())
          .isBetween(1L, 599L)
          .isEqualTo(database.number("select count(title) from link"));
      survivor.admin.post(path + "/undo", null).expect(202);
      await().until(() -> database.number("select count(title) from link") == 0);
    }
  }
}
