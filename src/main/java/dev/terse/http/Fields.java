package dev.terse.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.RecordComponent;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The fields of a request, which are the components of its record. */
public final class Fields {
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return requireNonNullElse(type.getRecordComponents(), new RecordComponent[0]);
        }
      };

  private Fields() {}

  static RecordComponent[] of(Class<?> type) {
    return COMPONENTS.get(type);
  }

  static @Nullable Class<?> typeOf(Class<?> type, String name) {
    return Stream.of(of(type))
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .map(RecordComponent::getType)
        .orElse(null);
  }

  /** Reads a form as the JSON that says the same. An empty field counts as left out. */
  static ObjectNode fromForm(String form, Class<?> type) {
    ObjectNode object = Json.MAPPER.createObjectNode();
    String[] pairs = form.split("&", 101);
    if (pairs.length > 100) {
      throw new Problem(ProblemType.INVALID_REQUEST, "A form may have at most 100 fields.");
    }
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      String name = decode(parts[0]);
      String value = parts.length == 2 ? decode(parts[1]) : "";
      Class<?> wanted = typeOf(type, name);
      if (pair.isEmpty() || (wanted != null && value.isEmpty())) {
        continue;
      }
      if (wanted == List.class) {
        object.withArrayProperty(name).add(value);
      } else if (object.has(name)) {
        throw Problem.invalid(name, "is given twice");
      } else if (wanted == Boolean.class && value.matches("true|false|on")) {
        object.put(name, !value.equals("false"));
      } else if (wanted == Integer.class && value.matches("-?\\d{1,18}")) {
        object.put(name, Long.parseLong(value));
      } else {
        object.put(name, value);
      }
    }
    return object;
  }

  private static String decode(String encoded) {
    try {
      byte[] bytes =
          URLDecoder.decode(new String(encoded.getBytes(UTF_8), ISO_8859_1), ISO_8859_1)
              .getBytes(ISO_8859_1);
      return Body.text(bytes);
    } catch (IllegalArgumentException broken) {
      throw new Problem(
          ProblemType.INVALID_REQUEST,
          "The form has a % that is not followed by two hexadecimal digits.");
    }
  }
}
