package dev.terse.transfer.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Importer;
import dev.terse.testing.Jar;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Moves everything from the embedded database of the packaged jar to an external one. */
@Slow
class BackupIT {
  private static final int ROWS = 12_000;

  @TempDir Path folder;

  @Test
  void anInterruptedImportIsFinishedAndEverythingMovesToAnExternalDatabase() throws Exception {
    byte[] rows =
        IntStream.range(0, ROWS)
            .mapToObj(n -> "a.example/" + n + "," + (n % 2 == 0 ? "c" + n : "") + ",T,2")
            .collect(Collectors.joining("\n", "url,alias,title,clicks\n", ""))
            .getBytes(UTF_8);
    Map<String, String> settings = Map.of("TERSE_ADMIN_KEY", Node.ADMIN_KEY);
    try (Jar crashing = new Jar(folder, settings)) {
      Client admin = crashing.client().withKey(Node.ADMIN_KEY);
      String report = new Importer(admin).start(rows, "");
      await()
          .pollInterval(Duration.ofMillis(20))
          .atMost(Duration.ofMinutes(1))
          .until(() -> admin.get(report).json().get("imported").asInt() > 0);
      crashing.kill();
    }
    Path file = folder.resolve("backup.zip");
    String key;
    List<String> sides;
    try (Jar source = new Jar(folder, settings)) {
      Client admin = source.client().withKey(Node.ADMIN_KEY);
      JsonNode again = new Importer(admin).run(rows, "").json();
      assertThat(again.get("skipped").asInt())
          .isBetween(1, ROWS - 1)
          .isEqualTo(ROWS - again.get("imported").asInt());
      key = admin.post("/api/v1/keys", "{'name':'kept','role':'admin'}").text("key");
      admin.post("/api/v1/domains", "{'host':'go.example'}").expect(201);
      admin.shorten("{'url':'a.example','alias':'c2','domain':'go.example','password':'p'}");
      admin.delete("/api/v1/links/c0").expect(204);
      admin
          .patch(
              "/api/v1/links/c6",
              "{'split':[{'url':'a.example','weight':1},{'url':'b.example','weight':1}]}")
          .expect(200);
      sides = sidesOfTheSplit(admin);
      admin.asBrowser().get("/c2").expect(302);
      await()
          .atMost(Duration.ofSeconds(20))
          .until(() -> admin.get("/api/v1/links/c2").text("clicks").equals("3"));

      AtomicBoolean done = new AtomicBoolean();
      var edits =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(0, 10_000)
                      .takeWhile(n -> !done.get())
                      .forEach(n -> admin.patch("/api/v1/links/c4", "{'title':'t" + n + "'}")));
      try (Jar command =
          new Jar(folder, Terminal.against(admin, key), List.of("backup", file.toString()))) {
        assertThat(command.exitCode()).as(command.output()).isZero();
        assertThat(command.output()).startsWith("Saved 12,001 links");
      } finally {
        done.set(true);
        edits.join();
      }
    }

    Database target = Database.withoutTables();
    Map<String, String> into = target.variables();
    byte[] whole = Files.readAllBytes(file);
    byte[] flipped = whole.clone();
    flipped[whole.length / 2] ^= 1;
    for (byte[] broken : List.of(Arrays.copyOf(whole, whole.length - 10), flipped)) {
      assertThat(
              Terminal.run(into, "", "restore", Files.write(folder.resolve("broken.zip"), broken))
                  .expect(1)
                  .err())
          .contains("not a whole Terse backup");
    }
    assertThat(target.dump()).isEmpty();
    try (Node unused = new Node(target)) {
      assertThat(Terminal.run(into, "", "restore", file).expect(1).err()).contains("Stop it first");
    }
    await().until(() -> Terminal.run(into, "", "restore", file).exitCode() == 0);
    String restored = target.dump();
    assertThat(Terminal.run(into, "", "restore", file).expect(1).err()).contains("not empty");
    assertThat(target.dump().equals(restored)).isTrue();
    assertThat(
            target.sql.queryForList(
                "select tablename from pg_tables where schemaname = 'public'", String.class))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(BackupController.TABLES.stream(), BackupController.LEFT_OUT.stream())
                .toList());
    assertThat(target.number("select sum(clicks) from link_total")).isEqualTo(2 * ROWS + 1);

    try (Node moved = new Node(target)) {
      Client admin = moved.keyless.withKey(key);
      moved.browser.get("/c0").expect(410);
      assertThat(sidesOfTheSplit(admin))
          .isEqualTo(sides)
          .contains("https://a.example/", "https://b.example/");
      moved.browser.with("Host", "go.example").form("/c2", "password=p").expect(303);
      assertThat(admin.get("/api/v1/links/c2/stats").json().at("/browsers/0/name").asString())
          .isEqualTo("Firefox");
      assertThat(
              admin
                  .get("/api/v1/links/c4/history")
                  .json()
                  .at("/items/0/changes/title/to")
                  .asString())
          .isEqualTo(admin.get("/api/v1/links/c4").text("title"));
      admin
          .patch("/api/v1/links/" + admin.shorten("{'url':'new.example'}"), "{'title':'t'}")
          .expect(200);
      admin.post("/api/v1/domains", "{'host':'next.example'}").expect(201);
    }
  }

  /** Asks with HEAD, which counts no click. */
  private static List<String> sidesOfTheSplit(Client client) {
    return IntStream.range(0, 40)
        .mapToObj(
            n ->
                client
                    .with("User-Agent", Client.FIREFOX + n)
                    .send("HEAD", "/c6", null)
                    .expect(302)
                    .location())
        .toList();
  }
}
