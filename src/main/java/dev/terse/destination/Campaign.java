package dev.terse.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The UTM parameters, by which analytics tools tell campaigns apart. */
public final class Campaign {
  public static final List<String> PARAMETERS =
      List.of("utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content");

  private Campaign() {}

  /**
   * Puts the parameters that have a value in a URL's query, in place of any that it has by the same
   * name.
   */
  public static String addTo(String url, Function<String, @Nullable String> values) {
    List<String> given = PARAMETERS.stream().filter(name -> values.apply(name) != null).toList();
    Stream<String> added =
        given.stream()
            .map(
                name ->
                    name + "=" + URLEncoder.encode(values.apply(name), UTF_8).replace("+", "%20"));
    return given.isEmpty() ? url : withQuery(url, Stream.concat(pairsExcept(url, given), added));
  }

  /** The URL without these parameters. One that has none of them stays exactly as it is. */
  public static String remove(String url, List<String> names) {
    return pairs(url).anyMatch(pair -> names.contains(nameOf(pair)))
        ? withQuery(url, pairsExcept(url, names))
        : url;
  }

  /** Copies those of these parameters that a URL lacks from another URL, byte for byte. */
  public static String carry(String from, String to, List<String> names) {
    List<String> missing =
        pairs(from)
            .filter(pair -> names.contains(nameOf(pair)) && valueIn(to, nameOf(pair)) == null)
            .toList();
    return missing.isEmpty() ? to : withQuery(to, Stream.concat(pairs(to), missing.stream()));
  }

  public static @Nullable String valueIn(String url, String name) {
    return pairs(url)
        .filter(pair -> pair.startsWith(name + "="))
        .findFirst()
        .map(pair -> Percent.decode(pair.substring(name.length() + 1).replace('+', ' ')))
        .orElse(null);
  }

  private static Stream<String> pairs(String url) {
    String[] parts = url.split("#", 2)[0].split("\\?", 2);
    return parts.length == 2
        ? Stream.of(parts[1].split("&", -1)).filter(pair -> !pair.isEmpty())
        : Stream.empty();
  }

  private static Stream<String> pairsExcept(String url, List<String> names) {
    return pairs(url).filter(pair -> !names.contains(nameOf(pair)));
  }

  private static String nameOf(String pair) {
    return pair.split("=", 2)[0];
  }

  private static String withQuery(String url, Stream<String> pairs) {
    String head = url.split("#", 2)[0];
    String query = pairs.collect(Collectors.joining("&"));
    return url.isEmpty()
        ? url
        : head.split("\\?", 2)[0]
            + (query.isEmpty() ? "" : "?" + query)
            + url.substring(head.length());
  }
}
