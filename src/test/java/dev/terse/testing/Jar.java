package dev.terse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged jar, as a process of its own. */
public final class Jar implements AutoCloseable {
  private static final Pattern STARTED = Pattern.compile("running at http://localhost:(\\d+)");

  private final Process process;
  private final Path output;

  public Jar(Path folder, Map<String, String> variables, List<String> arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Path.of("target/terse.jar").toAbsolutePath().toString()));
    command.addAll(arguments);
    output = Files.createTempFile(folder, "terse", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(TERSE|SPRING|SERVER|MANAGEMENT)_.*"));
    builder.environment().put("SERVER_PORT", "0");
    builder.environment().putAll(variables);
    process = builder.start();
  }

  public Jar(Path folder, Map<String, String> variables) throws IOException {
    this(folder, variables, List.of());
  }

  public static Jar on(Path folder, List<String> database, String... settings) throws IOException {
    return new Jar(folder, Map.of(), Node.arguments(database, settings));
  }

  /** Waits for the start to end. */
  public Client client() throws IOException {
    await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> !process.isAlive() || STARTED.matcher(output()).find());
    Matcher started = STARTED.matcher(output());
    assertThat(started.find()).as(output()).isTrue();
    return new Client(Integer.parseInt(started.group(1)));
  }

  public String output() throws IOException {
    return Files.readString(output);
  }

  public int exitCode() {
    return process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
