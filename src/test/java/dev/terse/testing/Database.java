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
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** An empty database of its own. */
public final class Database {
  private static final AtomicInteger count = new AtomicInteger();

  public final InetSocketAddress address;
  public final JdbcTemplate sql;
  private final String name = "terse" + count.incrementAndGet();

  public Database() {
    URI server = URI.create(Servers.POSTGRES.getJdbcUrl().substring("jdbc:".length()));
    address = new InetSocketAddress(server.getHost(), server.getPort());
    connect(Servers.POSTGRES.getJdbcUrl()).execute("create database " + name);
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
    String waiting =
        "select count(*) from pg_stat_activity where datname = ? and wait_event_type = 'Lock'";
    await().pollInterval(Duration.ofMillis(10)).until(() -> number(waiting, name) >= sessions);
  }

  /** Every row of every table, as text. */
  public String dump() {
    return sql
        .queryForList(
            "select tablename from pg_tables where schemaname = 'public' order by 1", String.class)
        .stream()
        .flatMap(
            table -> sql.queryForList("select t::text from " + table + " t", String.class).stream())
        .collect(Collectors.joining("\n"));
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
