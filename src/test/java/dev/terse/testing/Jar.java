package dev.terse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The packaged jar, as a process of its own. */
public final class Jar extends Program {
  private static final Pattern STARTED = Pattern.compile("running at http://localhost:(\\d+)");

  public Jar(Path folder, Map<String, String> variables, List<String> arguments)
      throws IOException {
    super(
        folder,
        onAnyPort(variables),
        Path.of(System.getProperty("java.home"), "bin", "java"),
        Stream.concat(
            Stream.of(
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Path.of("target/terse.jar").toAbsolutePath()),
            arguments.stream()));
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
        .until(() -> !isAlive() || STARTED.matcher(output()).find());
    Matcher started = STARTED.matcher(output());
    assertThat(started.find()).as(output()).isTrue();
    return new Client(Integer.parseInt(started.group(1)));
  }

  public int exitCode() {
    return exitCodeWithin(3);
  }

  private static Map<String, String> onAnyPort(Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(variables);
    all.putIfAbsent("SERVER_PORT", "0");
    return all;
  }
}
