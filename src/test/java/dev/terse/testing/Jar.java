package dev.terse.testing;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.springframework.util.FileSystemUtils;

/** The packaged jar, as a process of its own. On Linux it starts quickly, from a cache. */
public final class Jar extends Program {
  public static final String SAYS_HOW_IT_STARTS = "logging.level.dev.terse=debug";
  public static final String QUICK_START = "Starting from the beans that the build listed";

  private static final Pattern STARTED = Pattern.compile("running at http://localhost:(\\d+)");

  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final Path PACKAGED = Path.of("target/terse.jar").toAbsolutePath();
  private static final Path INSTALLED = PACKAGED.resolveSibling("installed");

  public Jar(Path folder, Map<String, String> variables, List<String> arguments)
      throws IOException {
    super(folder, onAnyPort(variables), JAVA, Stream.concat(options(), arguments.stream()));
  }

  private static Stream<?> options() throws IOException {
    Stream<?> jar =
        OS.LINUX.isCurrentOs()
            ? Stream.of("@" + cache().resolve("options"), "-jar", cache().resolve("terse.jar"))
            : Stream.of("-jar", PACKAGED);
    String shipped = "@" + Path.of("deploy/jvm.options").toAbsolutePath();
    return Stream.concat(Stream.of(shipped, "-XX:TieredStopAtLevel=1", "-Xlog:disable"), jar);
  }

  /** Puts the jar, its start script and its options in a folder, as an operator does. */
  public static void install(Path home) throws IOException {
    Files.createDirectories(home);
    for (String file : List.of("target/terse.jar", "deploy/terse-start", "deploy/jvm.options")) {
      Files.copy(Path.of(file), home.resolve(Path.of(file).getFileName()), COPY_ATTRIBUTES);
    }
    Files.writeString(home.resolve("jvm.options"), "-XX:TieredStopAtLevel=1\n", APPEND);
  }

  /**
   * Returns the folder that {@code terse-start --prepare} fills, which is done once for each build.
   * Tests run in several JVMs, so they take turns under a file lock.
   */
  public static synchronized Path cache() throws IOException {
    Path cache = INSTALLED.resolve("cache/current");
    Path lock = INSTALLED.resolveSibling("installed.lock");
    try (FileChannel turn = FileChannel.open(lock, CREATE, WRITE)) {
      turn.lock();
      if (cache.resolve("fingerprint").toFile().lastModified() < PACKAGED.toFile().lastModified()) {
        find("curl");
        FileSystemUtils.deleteRecursively(INSTALLED);
        install(INSTALLED);
        // A training run that took this setting would fail.
        runScript(INSTALLED, Map.of("SPRING_DATASOURCE_URL", "no database"), "--prepare");
      }
    }
    return cache.toRealPath();
  }

  /** Runs the start script in a folder, expects it to succeed, and returns what it printed. */
  public static String runScript(Path home, Map<String, String> variables, String argument)
      throws IOException {
    Map<String, String> all = new HashMap<>(variables);
    all.put("JAVA_HOME", System.getProperty("java.home"));
    try (Program script = new Program(home, all, "sh", home.resolve("terse-start"), argument)) {
      assertThat(script.exitCodeWithin(5)).as(script.output()).isZero();
      return script.output();
    }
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
