package dev.terse.testing;

import dev.terse.platform.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;
import redis.embedded.RedisServer;

/** One real PostgreSQL and one real Redis for the whole run, from Docker where it runs. */
public final class Servers {
  static final JdbcConnectionDetails POSTGRES;
  public static final InetSocketAddress REDIS;

  private static final Deque<AutoCloseable> running = new ArrayDeque<>();
  private static final AtomicInteger lastPort =
      new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 100) * 100);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Servers::stop));
    try {
      boolean docker = DockerClientFactory.instance().isDockerAvailable();
      String given = System.getenv("TERSE_TEST_POSTGRES");
      POSTGRES =
          given != null
              ? details(given, "terse", "terse")
              : docker ? containedPostgres() : embeddedPostgres();
      REDIS = docker ? containedRedis() : localRedis();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Servers() {}

  /** Closes this node when the run ends, before the servers that it uses. */
  static Node untilTheEnd(Node node) {
    running.push(node);
    return node;
  }

  /**
   * Never the same twice, and below the ports that the system hands out, so that no other socket
   * takes it before its server starts or while that restarts.
   */
  public static int freePort() throws IOException {
    for (int port = lastPort.incrementAndGet(); port < 32_768; port = lastPort.incrementAndGet()) {
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // Then the next.
      }
    }
    throw new BindException("No port is free");
  }

  private static JdbcConnectionDetails containedPostgres() {
    var container =
        new PostgreSQLContainer("postgres:18").withCommand("postgres", "-c", "fsync=on");
    container.start();
    return details(container.getJdbcUrl(), container.getUsername(), container.getPassword());
  }

  private static JdbcConnectionDetails details(String url, String user, String password) {
    return new JdbcConnectionDetails() {
      @Override
      public String getUsername() {
        return user;
      }

      @Override
      public String getPassword() {
        return password;
      }

      @Override
      public String getJdbcUrl() {
        return url;
      }
    };
  }

  private static JdbcConnectionDetails embeddedPostgres() throws IOException {
    Path folder = Files.createTempDirectory("terse-test");
    running.push(() -> FileSystemUtils.deleteRecursively(folder));
    var postgres = EmbeddedPostgres.startIn(folder.toString());
    running.push(postgres);
    // Tests open thousands of connections, and each would hash the password 4,096 times.
    new JdbcTemplate(
            new DriverManagerDataSource(
                postgres.getJdbcUrl(), postgres.getUsername(), postgres.getPassword()))
        .execute(
            "set scram_iterations = 1; alter role current_user password '"
                + postgres.getPassword()
                + "'");
    return postgres;
  }

  private static InetSocketAddress containedRedis() {
    var container = new GenericContainer<>("redis:8").withExposedPorts(6379);
    container.start();
    return new InetSocketAddress(container.getHost(), container.getFirstMappedPort());
  }

  private static InetSocketAddress localRedis() throws IOException {
    int port = freePort();
    var builder =
        RedisServer.newRedisServer()
            .port(port)
            .bind("127.0.0.1")
            .setting("save \"\"")
            .onShutdownForceStop(false);
    Program.onPath("redis-server")
        .ifPresent(program -> builder.executableProvider(program::toFile));
    RedisServer server = builder.build();
    server.start();
    running.push(server::stop);
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static void stop() {
    for (AutoCloseable server : running) {
      try {
        server.close();
      } catch (Exception e) {
        System.err.println("Could not stop a test server: " + e);
      }
    }
  }
}
