package dev.terse.redirect;

import dev.terse.destination.Percent;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds a visitor's parameters to a destination. */
final class ForwardedQuery {
  private ForwardedQuery() {}

  /** Appends them as raw text before the fragment, except those whose name the URL has. */
  static String append(String url, @Nullable String query) {
    if (query == null || !(url.startsWith("https://") || url.startsWith("http://"))) {
      return url;
    }
    int hash = url.indexOf('#');
    String head = hash < 0 ? url : url.substring(0, hash);
    int mark = head.indexOf('?');
    Set<String> own =
        mark < 0
            ? Set.of()
            : parameters(head.substring(mark + 1))
                .map(ForwardedQuery::name)
                .collect(Collectors.toSet());
    String added =
        parameters(query)
            .filter(parameter -> !own.contains(name(parameter)))
            .collect(Collectors.joining("&"));
    if (added.isEmpty()) {
      return url;
    }
    String separator = mark < 0 ? "?" : mark == head.length() - 1 || head.endsWith("&") ? "" : "&";
    // Only what cannot stand in a header is escaped.
    return head + separator + Percent.CONTROL.encode(added) + url.substring(head.length());
  }

  private static Stream<String> parameters(String query) {
    return Stream.of(query.split("&", -1)).filter(parameter -> !parameter.isEmpty());
  }

  private static String name(String parameter) {
    return Percent.decode(parameter.split("=", 2)[0].replace('+', ' '));
  }
}
