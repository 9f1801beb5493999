package dev.terse.link.settings;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** Sends some visitors to another destination. */
@Schema(requiredProperties = {"when", "url"})
public record Rule(Condition when, @Schema(example = "https://example.com/ios") String url) {
  private static final int MAX_RULES = 20;

  static List<Rule> read(JsonNode array) {
    return each(Json.array("rules", array), object -> Json.record(object, Rule.class));
  }

  static List<Rule> check(List<Rule> rules) {
    return each(rules, rule -> new Rule(Input.required("when", rule.when).checked(), rule.url));
  }

  public static List<Rule> withUrls(List<Rule> rules, UnaryOperator<String> accept) {
    return each(rules, rule -> new Rule(rule.when, accept.apply(rule.url)));
  }

  private static <T> List<Rule> each(List<T> items, Function<T, Rule> read) {
    return Input.each("rules", "rule", MAX_RULES, items, read);
  }
}
