package dev.terse.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.embedded.EmbeddedPostgres;
import dev.terse.testing.Certificate;
import dev.terse.testing.Jar;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** DATABASE_URL with libpq's parameters, against a PostgreSQL that has a private certificate. */
@Slow
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatabaseTlsIT {
  @TempDir static Path folder;
  private static Certificate certificate;
  private static EmbeddedPostgres postgres;

  @BeforeAll
  static void start() throws Exception {
    certificate = Certificate.in(folder);
    postgres = EmbeddedPostgres.startIn(folder.resolve("server").toString());
    JdbcTemplate sql =
        new JdbcTemplate(
            new DriverManagerDataSource(
                postgres.getJdbcUrl(), postgres.getUsername(), postgres.getPassword()));
    sql.execute("alter system set ssl_cert_file = '" + certificate.file() + "'");
    sql.execute("alter system set ssl_key_file = '" + certificate.key() + "'");
    sql.execute("alter system set ssl = on");
    sql.execute("select pg_reload_conf()");
    await().until(() -> "on".equals(sql.queryForObject("show ssl", String.class)));
  }

  @AfterAll
  static void stop() throws IOException {
    postgres.close();
  }

  private static String url(String query) {
    return postgres
            .getJdbcUrl()
            .replace("jdbc:postgresql://", "postgres://terse:" + postgres.getPassword() + "@")
        + "?"
        + query.replace("FILE", certificate.file().toString());
  }

  private static DatabaseServer open(String query) {
    return DatabaseServer.open(
        Map.of("database.url", url(query), "terse.data-dir", folder.resolve("none").toString())
            ::get);
  }

  @Test
  void aHostsUrlWorksWhenJavaTrustsItsAuthority() throws IOException {
    String url = url("sslmode=verify-full&sslrootcert=system&channel_binding=require");
    try (Jar jar =
        new Jar(
            folder, Map.of("DATABASE_URL", url, "JAVA_TOOL_OPTIONS", certificate.javaOptions()))) {
      jar.client().shorten("{'url':'a.example'}");
      assertThat(jar.output()).contains("from DATABASE_URL");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sslmode=verify-full&sslrootcert=FILE",
        "sslmode=require&sslrootcert=system&channel_binding=require",
        "sslmode=require&sslnegotiation=direct&require_auth=scram-sha-256&gssencmode=disable",
        "sslmode=require&target_session_attrs=read-write&connect_timeout=5&keepalives=1&application_name=a&unknown=1"
      })
  void connectsWithTls(String query) {
    JdbcTemplate sql = new JdbcTemplate(open(query).await().direct());
    assertThat(
            sql.queryForObject(
                "select ssl from pg_stat_ssl where pid = pg_backend_pid()", Boolean.class))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sslmode=verify-full&sslrootcert=system              | certification path
          sslrootcert=system                                  | certification path
          sslmode=verify-full&sslrootcert=missing.crt         | missing.crt
          sslmode=verify-full&sslrootcert=FILE&host=localhost | hostname localhost
          sslmode=verified                                    | sslmode
          sslmode=disable&channel_binding=require             | Binding is required
          require_auth=md5                                    | uthentication
          target_session_attrs=writable                       | writable
          connect_timeout=soon                                | soon
          dbname=other                                        | "other" does not exist
          password=wrong                                      | authentication failed
          host=%2Frun%2Fpostgresql                            | Unix socket
          """)
  void aFaultThatWaitingCannotMendIsOneSentence(String query, String cause) {
    assertThatThrownBy(() -> open(query).await())
        .isInstanceOf(WrongSetting.class)
        .hasMessageMatching("DATABASE_URL [^\\n]+")
        .hasMessageContaining(cause)
        .hasMessageNotContaining(postgres.getPassword());
  }

  @ParameterizedTest
  @ValueSource(strings = {"port=1", "target_session_attrs=standby"})
  void aServerThatIsNotThereYetIsWaitedFor(String query) {
    assertThatThrownBy(() -> open(query).check())
        .isInstanceOfSatisfying(
            SQLException.class,
            failure -> assertThat(DatabaseFault.mayPassAtStart(failure)).isTrue());
  }
}
