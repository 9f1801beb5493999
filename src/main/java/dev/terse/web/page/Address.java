package dev.terse.web.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.http.Json;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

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
    Address address = this;
    for (Map.Entry<String, JsonNode> field : Json.MAPPER.valueToTree(fields).properties()) {
      JsonNode value = field.getValue();
      address =
          address.with(
              field.getKey(),
              value.isArray()
                  ? value.valueStream().map(JsonNode::asString).toList()
                  : value.asString());
    }
    return address;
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
    StringJoiner address =
        new StringJoiner("&", path + (path.contains("?") ? "&" : "?"), "").setEmptyValue(path);
    parameters.forEach(
        each -> address.add(each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8)));
    return address.toString();
  }
}
