package dev.terse.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request's body, as a controller's argument: JSON, form fields, or JSON under curl's default
 * content type. Spring's own binding takes neither of the last two as a body, and sets no limit.
 *
 * @param <T> the type that the body describes, or an array of it for a bulk request
 */
public record Body<T>(String text, boolean json, Class<T> type) {
  static <T> Body<T> of(String text, boolean form, Class<T> type) {
    String start = text.stripLeading();
    if (start.isEmpty()) {
      throw Problem.invalid("The body is empty; send a JSON object or form fields.");
    }
    return new Body<>(text, !form || start.startsWith("{") || start.startsWith("["), type);
  }

  /** Reads the body as a record whose components are its fields. */
  public T value() {
    return Json.record(tree(Json.typesOf(type)), type);
  }

  public Map<String, @Nullable Object> fields(Map<String, Class<?>> types) {
    return Json.fields(tree(types), types);
  }

  public JsonNode tree(Map<String, Class<?>> types) {
    return json ? Json.parse(text) : FormBody.toJson(text, types);
  }

  /** Gives each field of a URL-encoded form, or of a query, in order. */
  public static void eachField(String form, BiConsumer<String, String> field) {
    FormBody.decode(form, field);
  }

  /** Refuses bytes that are not UTF-8, since replacing them would mangle a link. */
  public static String decode(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException broken) {
      throw Problem.invalid("The body is not UTF-8.");
    }
  }
}
