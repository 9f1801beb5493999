package dev.terse.platform.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.configuration.WrongSetting;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.util.FileSystemUtils;

/** A durable, password-protected PostgreSQL server on loopback, whose data is never deleted. */
public final class EmbeddedPostgres implements JdbcConnectionDetails, Closeable {
  private static final Logger log = LoggerFactory.getLogger(EmbeddedPostgres.class);
  private static final int START_ATTEMPTS = 10;

  private final DataFolder folder;
  private final Binaries binaries;
  private final Path cluster;
  private final String password;
  private final int port;
  private boolean closed;

  /** Whether the folder holds a database. One that cannot be looked into may, so it counts. */
  public static boolean existsIn(String folder) {
    return !Files.notExists(Path.of(folder, "postgres"));
  }

  /**
   * Starts the server, after making its database if the folder has none. A failure is thrown as one
   * sentence.
   */
  public static EmbeddedPostgres startIn(String folder) {
    try {
      return new EmbeddedPostgres(Path.of(folder));
    } catch (IOException | InvalidPathException failed) {
      throw new WrongSetting(
          "TERSE_DATA_DIR", "(" + folder + ") cannot be used: " + explain(failed));
    }
  }

  /** For these failures, Java's message is only the file's name. */
  private static @Nullable String explain(Exception failed) {
    if (failed instanceof AccessDeniedException) {
      return "the user "
          + System.getProperty("user.name")
          + " has no permission for "
          + failed.getMessage();
    } else if (failed instanceof FileAlreadyExistsException) {
      return failed.getMessage() + " is not a folder";
    }
    return failed.getMessage() + (failed instanceof NoSuchFileException ? " is missing" : "");
  }

  private EmbeddedPostgres(Path location) throws IOException {
    folder = new DataFolder(location);
    cluster = folder.path().resolve("postgres");
    Path passwordFile = folder.path().resolve("postgres.password");
    try {
      binaries = new Binaries(folder.path());
      if (!Files.exists(cluster)) {
        create(passwordFile);
      }
      DataFolder.makePrivate(cluster);
      password = Files.readString(passwordFile).strip();
      // A killed JVM leaves its server running.
      stop();
      port = freePort();
      start();
    } catch (IOException failed) {
      folder.close();
      throw failed;
    }
  }

  @Override
  public String getJdbcUrl() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  @Override
  public String getUsername() {
    return "terse";
  }

  @Override
  public String getPassword() {
    return password;
  }

  public Path folder() {
    return folder.path();
  }

  /**
   * Starts the server again if it was killed. Nothing else supervises it, so call this now and
   * then.
   */
  public synchronized void revive() throws IOException {
    if (!closed && !running()) {
      log.warn("The embedded PostgreSQL has stopped; starting it again");
      start();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    try (folder) {
      stop();
    }
  }

  /** Builds the cluster under another name, so that a half-made one is never taken for data. */
  private void create(Path passwordFile) throws IOException {
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    DataFolder.write(
        passwordFile, new ByteArrayInputStream(HexFormat.of().formatHex(secret).getBytes(UTF_8)));
    Path partial = folder.path().resolve("postgres.partial");
    // Search indexes letters beyond ASCII only where the system has a UTF-8 locale.
    for (String locale : List.of("C.UTF-8", "en_US.UTF-8", "C")) {
      FileSystemUtils.deleteRecursively(partial);
      try {
        binaries.run(
            "initdb",
            "--pgdata=" + partial,
            "--username=" + getUsername(),
            "--pwfile=" + passwordFile,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--lc-ctype=" + locale);
        break;
      } catch (IOException failed) {
        if (locale.equals("C")) {
          throw failed;
        }
      }
    }
    Files.move(partial, cluster, StandardCopyOption.ATOMIC_MOVE);
  }

  private void start() throws IOException {
    String options =
        "-p "
            + port
            + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=on -c"
            + " synchronous_commit=on -c log_checkpoints=off -c log_error_verbosity=terse"
            + Buffers.option(cluster, Buffers.memory());
    Path serverLog = folder.path().resolve("postgres.log");
    for (int attempt = 1; ; attempt++) {
      // After a kill, the process ID in this file may belong to an unrelated process.
      if (!running()) {
        Files.deleteIfExists(cluster.resolve("postmaster.pid"));
      }
      try {
        binaries.run(
            "pg_ctl",
            "start",
            "--pgdata=" + cluster,
            "--log=" + serverLog,
            "--timeout=3600",
            "-o",
            options);
        return;
      } catch (IOException failed) {
        if (attempt == START_ATTEMPTS) {
          throw new IOException("PostgreSQL did not start, as " + serverLog + " explains", failed);
        }
        // A killed server's children hold its shared memory until they notice.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(500));
      }
    }
  }

  private void stop() throws IOException {
    if (running()) {
      binaries.run("pg_ctl", "stop", "--pgdata=" + cluster, "--mode=fast");
    }
  }

  private boolean running() throws IOException {
    try (Stream<String> lines = Files.lines(cluster.resolve("postmaster.pid"), ISO_8859_1)) {
      return lines
          .limit(1)
          .filter(line -> line.matches("\\d{1,18}"))
          .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
          .flatMap(process -> process.info().command().stream())
          .anyMatch(command -> Path.of(command).startsWith(folder.path()));
    } catch (NoSuchFileException stopped) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
