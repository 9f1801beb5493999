package dev.terse.destination;

import java.util.Locale;

/**
 * A parsed URL.
 *
 * @param href the serialised form, all printable ASCII, which goes out as {@code Location}
 * @param host empty if the URL has none
 * @param port -1 if it is absent or the scheme's default
 */
public record Destination(String href, String scheme, String host, int port, String path) {

  public boolean isWeb() {
    return scheme.equals("https") || scheme.equals("http");
  }

  /** The host as it is compared with others: {@code example.com.} is {@code example.com}. */
  public String hostName() {
    return normalised(host);
  }

  /** The {@link #hostName} of a stored {@code href}, which needs no parsing again. */
  public static String hostNameOf(String href) {
    int start = href.indexOf(':') + "://".length();
    if (!href.startsWith("://", start - "://".length())) {
      return "";
    }
    int end = start;
    while (end < href.length() && !endsAuthority(href.charAt(end))) {
      end++;
    }
    start = Math.max(start, href.lastIndexOf('@', end - 1) + 1);
    int colon = href.lastIndexOf(':', end - 1);
    return normalised(
        href.substring(start, colon >= start && href.charAt(end - 1) != ']' ? colon : end));
  }

  private static boolean endsAuthority(char c) {
    return c == '/' || c == '?' || c == '#';
  }

  private static String normalised(String host) {
    int end = host.length();
    while (end > 0 && host.charAt(end - 1) == '.') {
      end--;
    }
    return host.substring(0, end).toLowerCase(Locale.ROOT);
  }
}
