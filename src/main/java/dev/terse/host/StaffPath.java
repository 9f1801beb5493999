package dev.terse.host;

import dev.terse.destination.Percent;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the address at which somebody who is signed in visits a link.
 *
 * @param path as the visitor sent it, with its escapes and its first slash
 */
public record StaffPath(String host, String path) {
  private static final String START = "/app/go/";

  /** Reads a path below the base URL. Returns null if it is not a staff visit's. */
  public static @Nullable StaffPath of(String whole) {
    if (!whole.startsWith(START)) {
      return null;
    }
    String[] parts = whole.substring(START.length()).split("/", 2);
    return new StaffPath(
        Percent.decode(parts[0]).toLowerCase(Locale.ROOT),
        parts.length == 1 ? "/" : "/" + parts[1]);
  }

  /** The path of a staff-only domain's directory, below the base URL. */
  public static String directoryOf(String host) {
    return "/app/directory/" + Percent.COMPONENT.encode(host);
  }

  /** The path below the base URL. */
  @Override
  public String toString() {
    return START + Percent.COMPONENT.encode(host) + path;
  }
}
