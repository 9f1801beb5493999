package dev.terse.platform.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.embedded.EmbeddedPostgres;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.scheduling.annotation.Scheduled;

/** The PostgreSQL database that the settings choose: an external one, or else the embedded one. */
public final class DatabaseServer implements Closeable {
  private static final Logger log = LoggerFactory.getLogger(DatabaseServer.class);

  /** The first version with {@code pg_current_xact_id} and a built-in {@code gen_random_uuid}. */
  private static final int OLDEST_VERSION = 13;

  private final DatabaseAddress address;
  private final @Nullable EmbeddedPostgres embedded;
  private boolean behindPooler;

  private DatabaseServer(DatabaseAddress address, @Nullable EmbeddedPostgres embedded) {
    this.address = address;
    this.embedded = embedded;
  }

  /**
   * Takes a function that gives a setting's value by its name in Spring, such as {@code
   * terse.data-dir}.
   */
  public static DatabaseServer open(Function<String, @Nullable String> settings) {
    String jdbcUrl = settings.apply("spring.datasource.url");
    String platformUrl = settings.apply("database.url");
    if (jdbcUrl != null) {
      return new DatabaseServer(
          DatabaseAddress.ofJdbc(
              jdbcUrl,
              settings.apply("spring.datasource.username"),
              settings.apply("spring.datasource.password")),
          null);
    }
    if (!isEmbedded(settings)) {
      return new DatabaseServer(DatabaseAddress.ofPlatform(requireNonNull(platformUrl)), null);
    }
    EmbeddedPostgres embedded = EmbeddedPostgres.startIn(folder(settings));
    Map<String, String> login =
        Map.of("user", embedded.getUsername(), "password", embedded.getPassword());
    return new DatabaseServer(
        new DatabaseAddress("TERSE_DATA_DIR", embedded.getJdbcUrl(), login), embedded);
  }

  /** Whether these settings choose the embedded server. */
  public static boolean isEmbedded(Function<String, @Nullable String> settings) {
    return settings.apply("spring.datasource.url") == null
        && (settings.apply("database.url") == null || EmbeddedPostgres.existsIn(folder(settings)));
  }

  /** Says why these settings choose the embedded server although they name another, if they do. */
  public static Optional<String> warning(Function<String, @Nullable String> settings) {
    return settings.apply("database.url") != null && isEmbedded(settings)
        ? Optional.of(
            "DATABASE_URL is ignored, because "
                + folder(settings)
                + " already holds a database. To move its links, back them up, and restore them"
                + " with a TERSE_DATA_DIR that is empty.")
        : Optional.empty();
  }

  private static String folder(Function<String, @Nullable String> settings) {
    return requireNonNullElse(settings.apply("terse.data-dir"), "./data");
  }

  /** Names the database for people, without any secret. */
  public String description() {
    return embedded == null
        ? "the PostgreSQL database " + address + ", from " + address.setting()
        : "the embedded PostgreSQL in " + embedded.folder();
  }

  /**
   * Connects once, to check the server's version and to learn whether a pooler stands before it.
   */
  public void check() throws SQLException {
    try (Connection connection = direct().getConnection()) {
      int version = connection.getMetaData().getDatabaseMajorVersion();
      if (version < OLDEST_VERSION) {
        throw blame(
            "names PostgreSQL "
                + version
                + ", but Terse needs version "
                + OLDEST_VERSION
                + " or later");
      }
      // A pooler such as PgBouncer greets its clients with a process ID that it has made up.
      Integer process =
          new JdbcTemplate(new SingleConnectionDataSource(connection, true))
              .queryForObject("select pg_backend_pid()", Integer.class);
      behindPooler =
          !Objects.equals(process, connection.unwrap(PGConnection.class).getBackendPID());
    }
  }

  /**
   * Waits while the database is starting or unreachable. A refusal, such as a wrong password, stops
   * the start.
   */
  DatabaseServer await() {
    for (int attempt = 1; ; attempt++) {
      try {
        check();
        return this;
      } catch (SQLException failure) {
        if (!DatabaseFault.mayPassAtStart(failure)) {
          throw new WrongSetting(
              address.setting().replace("DATASOURCE_URL", "DATASOURCE_URL, _USERNAME or _PASSWORD"),
              "is wrong: " + firstLine(failure));
        }
        if (attempt == 1) {
          log.warn(
              "Waiting for the PostgreSQL that {} names: {}",
              address.setting(),
              failure.getMessage());
        }
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
      }
    }
  }

  /** Takes a migration's number, or "latest". A failure is thrown as one sentence. */
  public void migrate(String version) {
    Migrations.run(this, version);
  }

  /**
   * Returns the failure of a start, as a sentence that begins with the setting for this database.
   */
  WrongSetting blame(String cause) {
    return new WrongSetting(address.setting(), cause);
  }

  static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage())
        .lines()
        .findFirst()
        .orElse("")
        .replaceAll("^(ERROR|FATAL): |\\.$", "");
  }

  /** Whether consecutive transactions of one connection may run in different sessions. */
  boolean isBehindPooler() {
    return behindPooler;
  }

  /** Connections that are in no pool and have no time-out, for migrations and for restoring. */
  public DataSource direct() {
    return new DriverManagerDataSource(url(), properties(Map.of()));
  }

  String url() {
    return address.url();
  }

  /** The driver's settings for connections whose every statement is quick. */
  Properties impatient() {
    return properties(Map.of("connectTimeout", "1", "socketTimeout", "2"));
  }

  /** The driver's settings. Those in the operator's URL win over the defaults. */
  Properties properties(Map<String, String> defaults) {
    Properties properties = new Properties();
    // Otherwise a failed insert would put destinations and password hashes in the log.
    properties.put("logServerErrorDetail", "false");
    if (behindPooler) {
      // A prepared statement belongs to one session.
      properties.put("prepareThreshold", "0");
    }
    properties.putAll(defaults);
    properties.putAll(address.properties());
    return properties;
  }

  @Scheduled(fixedDelay = 2000)
  void supervise() throws IOException {
    if (embedded != null) {
      embedded.revive();
    }
  }

  @Override
  public void close() throws IOException {
    if (embedded != null) {
      embedded.close();
    }
  }
}
