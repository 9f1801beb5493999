package dev.terse.cli.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/**
 * An http or https URL, in the parts that a request needs. A user name and password are dropped.
 *
 * @param origin the scheme, the host and the port
 * @param target the path and the query
 * @param fragment empty, or with its {@code #}
 */
record WebAddress(String origin, String target, String fragment) {
  private static final DestinationParser PARSER = new DestinationParser(List.of());
  private static final Pattern WEB = Pattern.compile("(?i)https?:");
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*+:");

  /** Browsers send these as they are, but {@link URI} refuses them. */
  private static final Pattern NOT_IN_URI =
      Pattern.compile("[\\[\\]{}|\\\\^`]|%(?!\\p{XDigit}{2})");

  static boolean isWeb(String url) {
    return WEB.matcher(url).lookingAt();
  }

  /** Throws {@link IllegalArgumentException} if the URL is malformed. */
  static WebAddress of(String url) {
    Destination parsed = PARSER.parse(url);
    String href = parsed.href();
    int path = href.indexOf('/', href.indexOf("//") + 2);
    int fragment = href.contains("#") ? href.indexOf('#') : href.length();
    return new WebAddress(
        parsed.scheme() + "://" + parsed.host() + (parsed.port() < 0 ? "" : ":" + parsed.port()),
        href.substring(path, fragment),
        href.substring(fragment));
  }

  /** What is asked for. Throws {@link IllegalArgumentException} if Java refuses the host's name. */
  URI uri() {
    String escaped =
        NOT_IN_URI
            .matcher(target)
            .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    URI uri = URI.create(origin + escaped);
    if (uri.getHost() == null) {
      throw new IllegalArgumentException("Java does not accept this host name.");
    }
    return uri;
  }

  /**
   * The URL that a {@code Location} header leads to from here, as a browser reads it. {@link
   * URI#resolve} refuses many of the values that sites send, and misreads a bare query.
   */
  String resolve(String header) {
    String location = new String(header.getBytes(ISO_8859_1), UTF_8).strip();
    String whole = location.contains("#") ? location : location + fragment;
    String path = target.split("\\?", 2)[0];
    if (SCHEME.matcher(location).lookingAt()) {
      return whole;
    } else if (location.startsWith("//")) {
      return origin.substring(0, origin.indexOf("//")) + whole;
    } else if (location.startsWith("/")) {
      return origin + whole;
    } else if (location.startsWith("?")) {
      return origin + path + whole;
    } else if (location.isEmpty() || location.startsWith("#")) {
      return origin + target + whole;
    }
    return origin + path.substring(0, path.lastIndexOf('/') + 1) + whole;
  }

  String href() {
    return origin + target + fragment;
  }
}
