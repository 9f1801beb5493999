package dev.terse.testing;

import static org.awaitility.Awaitility.await;

import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A database of its own, with no data in it. */
public final class Database {
  private static final AtomicInteger count = new AtomicInteger();

  private static Database migrated;

  public final InetSocketAddress address;
  public final JdbcTemplate sql;
  private final String name = "terse" + count.incrementAndGet();

  /** It has Terse's tables, which are copied from a database that was migrated once. */
  public Database() {
    this(migrated().name);
    // The instance's ID keeps deployments apart in a Redis that they share.
    sql.execute("update instance set id = default, secret = default");
  }

  /** For a test of migrations or of restoring. */
  public static Database withoutTables() {
    return new Database("template1");
  }

  private static synchronized Database migrated() {
    if (migrated == null) {
      migrated = withoutTables();
      Flyway.configure().dataSource(migrated.sql.getDataSource()).load().migrate();
    }
    return migrated;
  }

  private Database(String template) {
    URI server = URI.create(Servers.POSTGRES.getJdbcUrl().substring("jdbc:".length()));
    address = new InetSocketAddress(server.getHost(), server.getPort());
    connect(Servers.POSTGRES.getJdbcUrl())
        .execute("create database " + name + " template " + template);
    sql = connect(url(address));
  }

  public List<String> settings() {
    return settings(url(address));
  }

  /** The same as environment variables. */
  public Map<String, String> variables() {
    return settings().stream()
        .map(setting -> setting.split("=", 2))
        .collect(
            Collectors.toMap(
                pair -> pair[0].toUpperCase(Locale.ROOT).replace('.', '_'), pair -> pair[1]));
  }

  /** Through a relay, with every statement sent as text for the relay to see. */
  public List<String> settings(Relay relay) {
    return settings(url(relay.address()) + "?prepareThreshold=0&sslmode=disable");
  }

  private static List<String> settings(String url) {
    return List.of(
        "spring.datasource.url=" + url,
        "spring.datasource.username=" + Servers.POSTGRES.getUsername(),
        "spring.datasource.password=" + Servers.POSTGRES.getPassword());
  }

  public long number(String query, Object... arguments) {
    return sql.queryForObject(query, Long.class, arguments);
  }

  /** Waits until this many sessions are waiting for a lock. */
  public void awaitLockWaiters(int sessions) {

    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> lockWaiters() >= sessions);
  }

  public long lockWaiters() {
    return number(
        "select count(*) from pg_stat_activity where datname = ? and wait_event_type = 'Lock'",
        name);
  }

  /** Every row of every table, as text. */
  public String dump() {
    List<String> queries =
        sql.queryForList(
            "select format('select t::text from %I t', tablename) from pg_tables where schemaname ="
                + " 'public' order by 1",
            String.class);
    return queries.isEmpty()
        ? ""
        : String.join("\n", sql.queryForList(String.join(" union all ", queries), String.class));
  }

  private String url(InetSocketAddress server) {
    return "jdbc:postgresql://" + server.getHostString() + ":" + server.getPort() + "/" + name;
  }

  private static JdbcTemplate connect(String url) {
    return new JdbcTemplate(
        new DriverManagerDataSource(
            url, Servers.POSTGRES.getUsername(), Servers.POSTGRES.getPassword()));
  }
}
