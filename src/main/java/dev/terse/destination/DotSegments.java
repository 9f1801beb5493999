package dev.terse.destination;

import java.util.regex.Pattern;

/** Finds the segments . and .., which let a path leave the folder that it seems to be in. */
public final class DotSegments {
  /** Some servers take a backslash for a slash, and ignore what follows a semicolon. */
  private static final Pattern ANY = Pattern.compile("(^|[/\\\\])\\.\\.?($|[/\\\\;])");

  private static final Pattern PARENT = Pattern.compile("/(\\.|%2[eE]){2}(/|$)");

  private DotSegments() {}

  /** Whether a browser, a proxy or a server might find one in this path, which has its escapes. */
  public static boolean mayBeIn(String path) {
    String decoded = Percent.decode(path);
    return decoded.indexOf('.') >= 0 && ANY.matcher(decoded).find();
  }

  /** Whether every browser would go up a level in this path. */
  static boolean climbs(CharSequence path) {
    return PARENT.matcher(path).find();
  }
}
