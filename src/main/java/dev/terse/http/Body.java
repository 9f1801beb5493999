package dev.terse.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import tools.jackson.databind.JsonNode;

/**
 * A request's body, as a controller's argument: JSON, form fields, or JSON under curl's default
 * content type. Spring's own binding takes neither of the last two, and sets no limit.
 *
 * @param <T> the record that the body must fit, or an array of them for a bulk request
 */
public record Body<T>(JsonNode tree, Class<T> type) {
  public T value() {
    return Json.bind(tree, type);
  }

  static <T> Body<T> parse(byte[] bytes, boolean form, Class<T> type) {
    String text = text(bytes);
    String start = text.stripLeading();
    if (start.isEmpty()) {
      throw new Problem(
          ProblemType.INVALID_REQUEST, "The body is empty; send a JSON object or form fields.");
    }
    boolean json = !form || start.startsWith("{") || start.startsWith("[");
    return new Body<>(json ? Json.parse(text) : Fields.fromForm(text, type), type);
  }

  /** Refuses bytes that are not UTF-8, where replacing them would mangle a link. */
  static String text(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException broken) {
      throw new Problem(ProblemType.INVALID_REQUEST, "The body is not UTF-8.");
    }
  }
}
