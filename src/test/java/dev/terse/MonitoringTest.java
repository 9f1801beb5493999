package dev.terse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Program;
import dev.terse.testing.Servers;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** The shipped dashboard and alerts, on a real Prometheus. */
class MonitoringTest {
  private static final Path SHIPPED = Path.of("deploy/monitoring").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void alertsFireWhenTheyShould() throws IOException {
    assertThat(
            Program.run(
                folder,
                "promtool",
                "test",
                "rules",
                Path.of("src/test/resources/alerts-test.yml").toAbsolutePath()))
        .contains("SUCCESS");
  }

  @Test
  void creationsAndVisitsAreCountedByResult() {
    try (Node node = new Node(new Database())) {
      String code = node.admin.shorten("{'url':'a.example'}");
      node.admin.post("/shorten", "{'url':'a.example'}").expect(200);
      node.browser.get("/" + code).expect(302);
      node.browser.get("/unknown").expect(404);
      for (String result : List.of("created", "reused")) {
        assertThat(node.admin.metric("terse_shorten_total", result)).as(result).isOne();
      }
      for (String result : List.of("redirected", "not_found")) {
        assertThat(node.admin.metric("terse_redirects_total", result)).as(result).isOne();
      }
    }
  }

  @Test
  void everyQueryFindsItsSeries() throws IOException {
    Files.copy(SHIPPED.resolve("alerts.yml"), folder.resolve("alerts.yml"));
    Files.writeString(
        folder.resolve("prometheus.yml"),
        Files.readString(SHIPPED.resolve("prometheus.yml"))
            .replace("terse:8081", "localhost:" + Cell.one.port)
            .replace("15s", "1s"));
    int port = Servers.freePort();
    try (Program unused =
        new Program(
                folder,
                Map.of(),
                "prometheus",
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port)
            .awaitPort(port)) {
      Client prometheus = new Client(port);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> prometheus.get("/-/ready").status() == 200);
      // A healthy node trips no alert, so each is run without its threshold.
      List<String> queries =
          new ArrayList<>(
              prometheus.get("/api/v1/rules").json().findValuesAsString("query").stream()
                  .map(query -> query.replaceFirst(" (>|==) [\\d.]+$", ""))
                  .toList());
      assertThat(queries).hasSize(7);
      queries.addAll(
          JsonMapper.shared()
              .readTree(SHIPPED.resolve("dashboard.json"))
              .findValuesAsString("expr"));
      assertThat(queries).hasSizeGreaterThan(20);
      for (String query : queries) {
        String filled = query.replace("$job", "terse").replace("$__rate_interval", "1m");
        await()
            .atMost(Duration.ofSeconds(30))
            .untilAsserted(
                () -> {
                  Cell.browser.get("/" + Cell.link("")).expect(302);
                  assertThat(
                          prometheus
                              .get("/api/v1/query?query=" + URLEncoder.encode(filled, UTF_8))
                              .expect(200)
                              .json()
                              .at("/data/result"))
                      .as(query)
                      .anyMatch(series -> !series.at("/value/1").asString().equals("NaN"));
                });
      }
    }
  }
}
