package dev.terse.web.page;

import dev.terse.platform.http.QueryString;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The address of a page with its parameters, from which a template derives its links and hidden
 * fields.
 */
public record Address(String path, List<Map.Entry<String, String>> parameters) {
  public static Address of(String path) {
    return new Address(path, List.of());
  }

  /** Replaces a parameter. Null removes it, and a list repeats it. */
  public Address with(String name, @Nullable Object value) {
    Stream<?> values = value instanceof List<?> list ? list.stream() : Stream.ofNullable(value);
    return new Address(
        path,
        Stream.concat(
                without(name).parameters.stream(),
                values.map(each -> Map.entry(name, each.toString())))
            .toList());
  }

  /** Adds the fields of a record that are not null. */
  public Address withAll(Record fields) {
    List<Map.Entry<String, String>> added = QueryString.parametersOf(fields);
    Address kept = without(added.stream().map(Map.Entry::getKey).toArray(String[]::new));
    return new Address(path, Stream.concat(kept.parameters.stream(), added.stream()).toList());
  }

  public Address without(String... names) {
    return keeping(parameter -> !List.of(names).contains(parameter.getKey()));
  }

  public Address only(String... names) {
    return keeping(parameter -> List.of(names).contains(parameter.getKey()));
  }

  Address keeping(Predicate<Map.Entry<String, String>> wanted) {
    return new Address(path, parameters.stream().filter(wanted).toList());
  }

  /** The same parameters on another path. */
  public Address at(String other) {
    return new Address(other, parameters);
  }

  /** The first value of a parameter, or an empty text. */
  public String value(String name) {
    return only(name).parameters.stream().map(Map.Entry::getValue).findFirst().orElse("");
  }

  @Override
  public String toString() {
    return parameters.isEmpty()
        ? path
        : path + (path.contains("?") ? "&" : "?") + QueryString.from(parameters);
  }
}
