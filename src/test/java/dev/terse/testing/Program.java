package dev.terse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A server or a tool from the PATH, run in a folder of the test's. */
public sealed class Program implements AutoCloseable permits Jar {
  private final Process process;
  private final Path output;

  public Program(Path folder, Map<String, String> variables, String name, Object... arguments)
      throws IOException {
    this(folder, variables, find(name), Stream.of(arguments));
  }

  Program(Path folder, Map<String, String> variables, Path program, Stream<?> arguments)
      throws IOException {
    List<String> command =
        Stream.concat(Stream.of(program), arguments).map(String::valueOf).toList();
    output = Files.createTempFile(folder, program.getFileName().toString(), ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    // A setting left in the shell must not point a test at somebody's real server.
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(TERSE|SPRING|SERVER|MANAGEMENT|DATABASE)_.*"));
    builder.environment().putAll(variables);
    process = builder.start();
  }

  /** Runs a tool that must succeed, and returns what it printed. */
  public static String run(Path folder, String name, Object... arguments) throws IOException {
    try (Program tool = new Program(folder, Map.of(), name, arguments)) {
      assertThat(tool.exitCodeWithin(1)).as(tool.output()).isZero();
      return tool.output();
    }
  }

  /** Leaves the test out if the program is missing. */
  public static Path find(String name) {
    return onPath(name)
        .orElseGet(() -> missing("A test was left out: put " + name + " on the PATH."));
  }

  /** Says that the test is left out, which CI does not allow. */
  public static Path missing(String message) {
    assertThat(System.getenv("CI")).as(message).isNotEqualTo("true");
    System.err.println(message);
    return Assumptions.abort(message);
  }

  /** Looks in /usr/sbin too, where Debian keeps servers off an ordinary user's PATH. */
  public static Optional<Path> onPath(String name) {
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)), Stream.of("/usr/sbin"))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  public Program awaitPort(int port) {
    await()
        .atMost(Duration.ofSeconds(30))
        .ignoreException(ConnectException.class)
        .untilAsserted(
            () -> {
              assertThat(isAlive()).as(output()).isTrue();
              new Socket(InetAddress.getLoopbackAddress(), port).close();
            });
    return this;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  public int exitCodeWithin(int minutes) {
    return process.onExit().orTimeout(minutes, TimeUnit.MINUTES).join().exitValue();
  }

  public long pid() {
    return process.pid();
  }

  public String output() throws IOException {
    return Files.readString(output);
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    try {
      exitCodeWithin(1);
    } finally {
      kill();
    }
  }
}
