package dev.terse.domain;

import dev.terse.destination.Hosts;
import dev.terse.destination.RefusedUrl;
import dev.terse.http.Input;
import dev.terse.http.Problem;
import org.jspecify.annotations.Nullable;

/** Reads a host that somebody typed. */
final class HostName {
  static final int MAX_LENGTH = 253;

  private HostName() {}

  /** Returns the form in which it is stored and compared. */
  static String of(String field, @Nullable String text) {
    String host = Input.line(field, text, MAX_LENGTH).strip().replaceFirst("\\.+$", "");
    try {
      String name = Hosts.parse(host);
      if (name.length() <= MAX_LENGTH && name.matches("\\[.*]|[a-z0-9_-]+(\\.[a-z0-9_-]+)*")) {
        return name;
      }
    } catch (RefusedUrl refused) {
      // The rule below says more than the parser's cause would.
    }
    throw Problem.invalid(
        field, "must be a host name such as go.example, with no scheme, port, path or wildcard");
  }
}
