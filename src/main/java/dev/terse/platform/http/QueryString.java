package dev.terse.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  public static List<Map.Entry<String, String>> parametersOf(Object fields) {
    List<Map.Entry<String, String>> parameters = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : Json.MAPPER.valueToTree(fields).properties()) {
      JsonNode value = field.getValue();
      (value.isArray() ? value.valueStream() : Stream.of(value))
          .filter(each -> !each.isNull())
          .forEach(each -> parameters.add(Map.entry(field.getKey(), each.asString())));
    }
    return parameters;
  }

  public static String from(List<Map.Entry<String, String>> parameters) {
    return parameters.stream()
        .map(
            each ->
                URLEncoder.encode(each.getKey(), UTF_8)
                    + "="
                    + URLEncoder.encode(each.getValue(), UTF_8))
        .collect(joining("&"));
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
