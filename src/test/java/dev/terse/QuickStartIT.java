package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Jar;
import dev.terse.testing.Node;
import dev.terse.testing.Servers;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MapPropertySource;
import tools.jackson.databind.json.JsonMapper;

/** Redis's cluster and sentinel settings are tried on the jar in {@code RedisFailoverTest}. */
@Slow
class QuickStartIT {
  @TempDir Path folder;

  @Test
  void aQuickStartWritesStructuredLogsAndDescribesItsApi() throws IOException {
    try (Jar jar = start("logging.structured.format.console=logstash")) {
      Client client = jar.client();
      assertThat(
              jar.output()
                  .lines()
                  .map(line -> JsonMapper.shared().readTree(line).get("message").asString()))
          .contains(Jar.QUICK_START);
      assertThat(client.get("/api/openapi.json").expect(200).json().at("/paths").has("/shorten"))
          .isTrue();
      assertThat(client.withKey(Node.ADMIN_KEY).metric("terse_code_draws_total")).isZero();
    }
  }

  @Test
  void aManagementPortInAFileLeadsToAnOrdinaryStart() throws IOException {
    int port = Servers.freePort();
    Files.writeString(folder.resolve("application.properties"), "management.server.port=" + port);
    try (Jar jar = start("terse.anonymous=false")) {
      assertThat(jar.client().get("/actuator/prometheus").status()).isIn(401, 404);
      assertThat(new Client(port).metric("terse_code_draws_total")).isZero();
      assertThat(jar.output()).doesNotContain(Jar.QUICK_START);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PATH, false",
    "TERSE_BASE_URL, false",
    "SERVER_PORT, false",
    "SERVER_JETTY_CONNECTION_IDLE_TIMEOUT, false",
    "SPRING_DATA_REDIS_CLUSTER_NODES_0, false",
    "spring.datasource.url, false",
    "MANAGEMENT_SERVER_PORT, true",
    "SERVER_SSL_ENABLED, true",
    "SPRINGDOC_API_DOCS_ENABLED, true",
    "SPRING_APPLICATION_JSON, true",
    "spring.jmx.enabled, true",
    "spring.aot.enabled, true"
  })
  void onlyKnownSettingsOfSpringAreTakenAsHarmless(String name, boolean mayChangeBeans) {
    assertThat(QuickStart.mayChangeBeans(new MapPropertySource("given", Map.of(name, "1"))))
        .isEqualTo(mayChangeBeans);
  }

  private Jar start(String setting) throws IOException {
    return Jar.on(folder, new Database().settings(), Jar.SAYS_HOW_IT_STARTS, setting);
  }
}
