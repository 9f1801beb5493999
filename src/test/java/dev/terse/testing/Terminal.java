package dev.terse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.cli.Cli;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.stream.Stream;

/** What a command printed, and what it exited with. */
public record Terminal(int exitCode, String out, String err) {
  public static Terminal run(Map<String, String> variables, String input, Object... arguments) {
    return run(false, variables, input, arguments);
  }

  public static Terminal run(
      boolean onTerminal, Map<String, String> variables, String input, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Cli.run(
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new),
            variables,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            onTerminal);
    return new Terminal(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  public static Map<String, String> against(Client server, String key) {
    return Map.of("TERSE_URL", server.base(), "TERSE_KEY", key);
  }

  public Terminal expect(int expected) {
    assertThat(exitCode).as(out + err).isEqualTo(expected);
    return this;
  }
}
