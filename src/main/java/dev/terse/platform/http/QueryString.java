package dev.terse.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.server.Request;
import tools.jackson.databind.JsonNode;

/** Writes and reads the query of an address. */
public final class QueryString {
  private QueryString() {}

  /**
   * Takes a record, a map or a JSON object. A list becomes a parameter that is repeated, and null
   * is left out.
   */
  public static String from(Object fields) {
    StringJoiner query = new StringJoiner("&");
    for (Map.Entry<String, JsonNode> field : Json.MAPPER.valueToTree(fields).properties()) {
      JsonNode value = field.getValue();
      (value.isArray() ? value.valueStream() : Stream.of(value))
          .filter(each -> !each.isNull())
          .forEach(
              each ->
                  query.add(
                      URLEncoder.encode(field.getKey(), UTF_8)
                          + "="
                          + URLEncoder.encode(each.asString(), UTF_8)));
    }
    return query.toString();
  }

  /**
   * The query alone. Under curl's default content type, {@code getParameter} would also read the
   * body as a form.
   */
  public static Map<String, String[]> of(HttpServletRequest request) {
    return Request.extractQueryParameters(ServletContextRequest.getServletContextRequest(request))
        .toStringArrayMap();
  }
}
