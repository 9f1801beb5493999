package dev.terse.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.testing.Cell;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Program;
import dev.terse.testing.Servers;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Databases as hosting platforms provide them. */
@Slow
class HostingTest {
  private final Database database = Database.withoutTables();
  private final Map<String, String> login = database.variables();
  private final String name =
      database.sql.queryForObject("select current_database()", String.class);
  @TempDir Path folder;

  private String platformUrl(int port) {
    return "postgres://%s:%s@127.0.0.1:%d/%s"
        .formatted(
            login.get("SPRING_DATASOURCE_USERNAME"),
            login.get("SPRING_DATASOURCE_PASSWORD"),
            port,
            name);
  }

  @Test
  void readsAPlatformsUrl() {
    DatabaseAddress address =
        DatabaseAddress.ofPlatform(
            "postgresql://u%40x:p%2F+@s@[::1]:6543/db?sslmode=require&options=-c%20a%3Db");
    assertThat(address.url()).isEqualTo("jdbc:postgresql://[::1]:6543/db");
    assertThat(address.properties())
        .isEqualTo(
            Map.of("user", "u@x", "password", "p/+@s", "sslmode", "require", "options", "-c a=b"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://127.0.0.1:port/db?password=hunter2",
        "jdbc:postgresql://u:hunter2@127.0.0.1/db",
        "jdbc:postgresql://127.0.0.1/db;password=hunter2",
        "jdbc:postgresql://127.0.0.1?password=hunter2"
      })
  void aMalformedUrlIsNotQuoted(String url) {
    assertThatThrownBy(() -> DatabaseAddress.ofJdbc(url, null, null))
        .isInstanceOf(WrongSetting.class)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void noLibraryGetsAUrlWithThePassword() {
    String password = login.get("SPRING_DATASOURCE_PASSWORD");
    try (Node node =
        new Node(
            List.of(
                "spring.datasource.url="
                    + login.get("SPRING_DATASOURCE_URL")
                    + "?user="
                    + login.get("SPRING_DATASOURCE_USERNAME")
                    + "&password="
                    + password),
            "database.url=postgres://127.0.0.1:1/loses")) {
      assertThat(node.bean(HikariDataSource.class).getJdbcUrl()).endsWith("/" + name);
      assertThat(node.bean(DatabaseServer.class).description())
          .endsWith("/" + name + ", from SPRING_DATASOURCE_URL");
    }
  }

  @Test
  void anEmbeddedDatabaseThatExistsWinsAlsoInAFolderThatItsGroupCanWrite() throws IOException {
    Map<String, String> settings = new HashMap<>(Map.of("terse.data-dir", folder.toString()));
    DatabaseServer.open(settings::get).close();
    Files.setPosixFilePermissions(
        folder.resolve("postgres"), PosixFilePermissions.fromString("rwxrwx---"));
    settings.put("database.url", platformUrl(database.address.getPort()));
    try (DatabaseServer server = DatabaseServer.open(settings::get)) {
      assertThat(server.description())
          .isEqualTo("the embedded PostgreSQL in " + folder.toRealPath());
    }
  }

  @Test
  void worksThroughPgBouncerWithTrigramsInAnotherSchema() throws IOException {
    database.sql.execute("create schema extensions; create extension pg_trgm schema extensions");
    int port = Servers.freePort();
    Files.writeString(
        folder.resolve("pgbouncer.ini"),
        """
        [databases]
        %s = host=127.0.0.1 port=%d user=%s password=%s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 3
        server_round_robin = 1
        """
            .formatted(
                name,
                database.address.getPort(),
                login.get("SPRING_DATASOURCE_USERNAME"),
                login.get("SPRING_DATASOURCE_PASSWORD"),
                port));
    // PgBouncer refuses root.
    Path program = Program.find("pgbouncer");
    boolean root = System.getProperty("user.name").equals("root");
    try (Program unused =
            (root
                    ? new Program(folder, Map.of(), "unshare", "--user", program, "pgbouncer.ini")
                    : new Program(folder, Map.of(), "pgbouncer", "pgbouncer.ini"))
                .awaitPort(port);
        Node node =
            new Node(
                List.of("database.url=" + platformUrl(port)),
                "terse.data-dir=" + folder.resolve("data"),
                "terse.db-connections=6")) {
      Parallel.run(
          4,
          client ->
              IntStream.range(0, 10)
                  .mapToObj(
                      n -> {
                        String code = node.admin.shorten("{'url':'" + Cell.url() + "'}");
                        node.browser.get("/" + code).expect(302);
                        node.admin.get("/api/v1/links/" + code + "/stats").expect(200);
                        return node.admin
                            .patch("/api/v1/links/" + code, "{'title':'pooled'}")
                            .expect(200);
                      })
                  .toList());
      assertThat(node.admin.get("/api/v1/links?q=pooled").each("code")).hasSize(40);
      await().until(() -> node.admin.get("/api/v1/stats").text("clicks").equals("40"));
      node.admin.get("/api/v1/backup").expect(200);
      assertThat(folder.resolve("data")).doesNotExist();
      Map<String, String> wrong =
          Map.of("database.url", platformUrl(port) + "x", "terse.data-dir", folder.toString());
      assertThatThrownBy(() -> DatabaseServer.open(wrong::get).check())
          .isInstanceOfSatisfying(
              SQLException.class,
              failure ->
                  assertThat(DatabaseFault.mayPassAtStart(failure))
                      .as(failure.toString())
                      .isFalse());
      assertThat(node.bean(HikariDataSource.class).getMaximumPoolSize()).isEqualTo(3);

      JdbcTemplate sql = node.bean(JdbcTemplate.class);
      String limit = "show idle_in_transaction_session_timeout";
      assertThat(
              node.bean(TransactionTemplate.class)
                  .<String>execute(status -> sql.queryForObject(limit, String.class)))
          .isEqualTo("10s");
      for (int n = 0; n < 6; n++) {
        assertThat(sql.queryForObject(limit, String.class)).isEqualTo("0");
        assertThat(sql.queryForObject("show default_transaction_isolation", String.class))
            .isEqualTo("read committed");
      }
    }
  }

  @Test
  void aFailedMigrationIsOneSentence() {
    database.sql.execute(
        "create function link_text(code text, url text, words text) returns text language sql as"
            + " 'select 1::text'");
    assertThatThrownBy(() -> new Node(database).close())
        .rootCause()
        .isInstanceOf(WrongSetting.class)
        .hasMessageMatching(
            "SPRING_DATASOURCE_URL names a database that could not be migrated: [^\\n]+\\.");
  }

  @Test
  void aRestoreSaysThatAnEmbeddedDatabaseOverridesThePlatformsUrl() throws IOException {
    Files.createDirectory(folder.resolve("postgres"));
    assertThat(restoreWithPlatformUrl("no-such-backup.zip").err())
        .contains("DATABASE_URL is ignored, because " + folder);
  }

  @Test
  void aRestoreThatWasKilledWhileItMadeTheTablesCanBeRunAgain() throws IOException {
    try (DatabaseServer server =
        DatabaseServer.open(setting -> login.get(WrongSetting.variable(setting)))) {
      server.migrate("1");
    }
    database.sql.execute("drop table link, change_clock, api_key");
    restoreWithPlatformUrl("src/test/resources/formats/backup-1-schema-5.zip").expect(0);
    assertThat(database.number("select count(*) from link")).isPositive();
  }

  private Terminal restoreWithPlatformUrl(String backup) {
    String url = platformUrl(database.address.getPort());
    return Terminal.run(
        Map.of("DATABASE_URL", url, "TERSE_DATA_DIR", folder.toString()), "", "restore", backup);
  }
}
