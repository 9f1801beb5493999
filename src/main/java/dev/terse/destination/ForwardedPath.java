package dev.terse.destination;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts the rest of a visitor's path into a destination. It never changes the host, or climbs above
 * the destination's path.
 */
public final class ForwardedPath {
  /**
   * In a path, the parser has escaped the braces. A query or a fragment may also have {@code
   * {/path}}, which brings its own slash unless the rest is empty.
   */
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{/?path}|%7[Bb]path%7[Dd]");

  private ForwardedPath() {}

  /** The destination with each placeholder as people type it. */
  public static String readable(String href) {
    return PLACEHOLDER.matcher(href).replaceAll(found -> hasSlash(found) ? "{/path}" : "{path}");
  }

  /**
   * Returns the destination with the rest in place of each placeholder, or else at the end of its
   * path.
   *
   * @param rest as the visitor sent it, with its escapes and without its first slash
   * @throws IllegalArgumentException with the cause, if this rest cannot be forwarded
   */
  public static String apply(String href, String rest) {
    String filled = fill(href, rest);
    // The rest and the text around a placeholder can make such a segment together.
    if (href.contains("path") && DotSegments.climbs(pathOf(filled))) {
      throw new RefusedUrl("would make .. a segment of the destination's path");
    }
    return filled;
  }

  /** Does the same as {@link #apply}, but lets the result climb. */
  public static String fill(String href, String rest) {
    int path = pathStart(href);
    int fragment = UrlParser.indexOrEnd(href, '#');
    int query = Math.min(UrlParser.indexOrEnd(href, '?'), fragment);
    boolean hasHost = path > href.indexOf(':') + 1;
    StringBuilder out = new StringBuilder();
    int copied = 0;
    if (href.contains("path")) {
      int fragmentQuery = fragmentQueryStart(href, fragment);
      Matcher found = PLACEHOLDER.matcher(href).region(path, href.length());
      while (out.length() <= DestinationParser.MAX_BYTES && found.find()) {
        int at = found.start();
        boolean inQuery = at > (at < fragment ? query : fragmentQuery);
        // In a URL with no host, a slash at the start of the path could add one.
        String text =
            inQuery ? Percent.COMPONENT.encode(rest) : segments(rest, hasHost || at > fragment);
        out.append(href, copied, at)
            .append(hasSlash(found) && !rest.isEmpty() ? "/" : "")
            .append(text);
        copied = found.end();
      }
    }
    if (copied == 0 && hasHost && !rest.isEmpty()) {
      out.append(href, 0, query)
          .append(query > path && href.charAt(query - 1) == '/' ? "" : "/")
          .append(segments(rest, true));
      copied = query;
    }
    if (out.append(href, copied, href.length()).length() > DestinationParser.MAX_BYTES) {
      throw new RefusedUrl("would make the destination longer than 65,536 bytes");
    }
    return out.toString();
  }

  private static boolean hasSlash(MatchResult placeholder) {
    return placeholder.group().startsWith("{/");
  }

  private static String segments(String rest, boolean keepSlashes) {
    if (DotSegments.mayBeIn(rest)) {
      throw new RefusedUrl("must not have . or .. as a segment");
    }
    return keepSlashes
        ? Percent.PATH.encode(rest).replace("\\", "%5C")
        : Percent.COMPONENT.encode(rest);
  }

  /**
   * Web apps put parameters in a fragment either after a path, as in #/s?q=a, or alone, as in #q=a.
   */
  private static int fragmentQueryStart(String href, int fragment) {
    int start = fragment;
    while (start < href.length() && "?=".indexOf(href.charAt(start)) < 0) {
      start++;
    }
    return start;
  }

  public static boolean hasPlaceholder(String href) {
    return PLACEHOLDER.matcher(href).find();
  }

  public static boolean hasPlaceholderInHost(String href) {
    return PLACEHOLDER.matcher(href).region(0, pathStart(href)).find();
  }

  /** Empty for a URL with no host, whose path has no segments. */
  private static String pathOf(String href) {
    int start = pathStart(href);
    int end = Math.min(UrlParser.indexOrEnd(href, '?'), UrlParser.indexOrEnd(href, '#'));
    return start > href.indexOf(':') + 1 ? href.substring(start, end) : "";
  }

  private static int pathStart(String href) {
    int start = href.indexOf(':') + 1;
    if (href.startsWith("//", start)) {
      start += "//".length();
      while (start < href.length() && "/?#".indexOf(href.charAt(start)) < 0) {
        start++;
      }
    }
    return start;
  }
}
