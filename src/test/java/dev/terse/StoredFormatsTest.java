package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.platform.store.Digest;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * What a release has stored must open in every later one. Add to these files; never change them.
 */
@Slow
class StoredFormatsTest {
  private static final Path FORMATS = Path.of("src/test/resources/formats");

  @Test
  void noReleasedMigrationHasChanged() throws IOException {
    assertThat(Files.readAllLines(FORMATS.resolve("migrations.sha256")))
        .isNotEmpty()
        .allSatisfy(
            line -> {
              String[] pinned = line.split(" +", 2);
              assertThat(
                      Digest.hex(
                          Files.readString(Path.of("src/main/resources/db/migration", pinned[1]))))
                  .as(pinned[1])
                  .isEqualTo(pinned[0]);
            });
  }

  /**
   * Of its three clicks on one link, one is in a day, one in a quarter, and one still in a batch.
   */
  @Test
  void theFirstBackupOpensWhole() {
    Database database = Database.withoutTables();
    Terminal.run(database.variables(), "", "restore", FORMATS.resolve("backup-1-schema-5.zip"))
        .expect(0);
    try (Node node = new Node(database)) {
      Client admin = node.keyless.withKey("the-key-in-the-old-backup");
      assertThat(node.keyless.get("/PLAIN").location()).isEqualTo("https://example.com/plain");
      node.browser.get("/deleted").expect(410);
      node.browser.get("/once").expect(410);
      node.keyless.with("Host", "go.example").form("/plain", "password=secret").expect(303);
      admin.post("/shorten", "{'url':'blocked.example'}").expect(400);
      assertThat(admin.get("/api/v1/links?tag=kept&q=edited").each("code"))
          .containsExactly("plain");
      assertThat(
              admin
                  .get("/api/v1/links/plain/history")
                  .json()
                  .at("/items/0/changes/title/from")
                  .asString())
          .isEqualTo("Old");
      String range = "stats?from=2026-11-01&to=2026-12-31";
      await()
          .untilAsserted(
              () ->
                  assertThat(admin.get("/api/v1/links/plain/" + range).json().get("referrers"))
                      .hasToString("[{\"name\":\"news.example\",\"clicks\":3}]"));
      assertThat(admin.get("/api/v1/" + range).json().get("clicks").asInt()).isEqualTo(4);
    }
  }
}
