package dev.terse.code;

import java.util.List;

/** The first path segments that belong to Terse itself. */
public final class Reserved {
  // This list never grows: a new word would take over somebody's stored alias.
  private static final List<String> WORDS =
      List.of("api", "app", "actuator", "shorten", "favicon.ico", "robots.txt", ".well-known");

  private Reserved() {}

  /** Whether this is a reserved word, in any letter case. */
  public static boolean word(String segment) {
    for (String word : WORDS) {
      if (word.equalsIgnoreCase(segment)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a path, which starts with a slash, has a reserved first segment. */
  public static boolean path(String path) {
    int end = path.indexOf('/', 1);
    return word(path.substring(1, end < 0 ? path.length() : end));
  }

  /** Other shorteners issue "api" and "app" as codes, so alone these may be imported links. */
  public static boolean importable(String code) {
    return code.equalsIgnoreCase("api") || code.equalsIgnoreCase("app");
  }
}
