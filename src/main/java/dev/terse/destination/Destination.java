package dev.terse.destination;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed URL.
 *
 * @param href the serialised form, all printable ASCII, which goes out as {@code Location}
 * @param host empty if the URL has none
 * @param port -1 if it is absent or the scheme's default
 */
public record Destination(String href, String scheme, String host, int port, String path) {
  private static final Pattern AUTHORITY =
      Pattern.compile("[^:]++://(?:[^/?#@]*+@)?(\\[[^]]*+]|[^/?#:]*+)");

  public boolean isWeb() {
    return scheme.equals("https") || scheme.equals("http");
  }

  /** The host as it is compared with others: {@code example.com.} is {@code example.com}. */
  public String hostName() {
    return normalised(host);
  }

  /** The {@link #hostName} of a stored {@code href}, which needs no parsing again. */
  public static String hostNameOf(String href) {
    Matcher authority = AUTHORITY.matcher(href);
    return authority.lookingAt() ? normalised(authority.group(1)) : "";
  }

  private static String normalised(String host) {
    int end = host.length();
    while (end > 0 && host.charAt(end - 1) == '.') {
      end--;
    }
    return host.substring(0, end).toLowerCase(Locale.ROOT);
  }
}
