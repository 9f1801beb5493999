package dev.terse.cli.client;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command has of the world outside. */
public record Session(
    Map<String, String> variables,
    InputStream in,
    PrintStream out,
    PrintStream err,
    boolean onTerminal) {
  public @Nullable String variable(String name) {
    String value = variables.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  /** Keeps other people's text from steering the terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n]]", " ");
  }

  /** Redraws a bar, on a terminal only. */
  public void progress(long done, long total, String unit) {
    if (onTerminal && total > 0) {
      int filled = (int) (30 * done / total);
      err.printf(
          "\r[%s%s] %,d of %,d %s%s",
          "#".repeat(filled),
          " ".repeat(30 - filled),
          done,
          total,
          unit,
          done == total ? "\n" : "");
    }
  }

  /** Redraws a count, on a terminal only. */
  void downloaded(long bytes, boolean finished) {
    if (onTerminal) {
      err.printf("\r%,.1f MB%s", bytes / 1e6, finished ? "\n" : "");
    }
  }
}
