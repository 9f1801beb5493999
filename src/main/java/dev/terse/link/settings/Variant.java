package dev.terse.link.settings;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** One destination of a split test. It gets its weight's share of the visitors. */
@Schema(requiredProperties = {"url", "weight"})
public record Variant(
    @Schema(example = "https://example.com/a") String url, @Schema(example = "50") Integer weight) {
  public static final int MAX_VARIANTS = 10;

  static List<Variant> read(JsonNode array) {
    return each(Json.array("split", array), object -> Json.record(object, Variant.class));
  }

  static List<Variant> check(List<Variant> split) {
    if (split.size() == 1) {
      throw Problem.invalid("split", "needs 2 to " + MAX_VARIANTS + " destinations");
    }
    return each(
        split,
        variant ->
            new Variant(
                variant.url,
                Input.between(
                    "weight", Input.required("weight", variant.weight), 1, Integer.MAX_VALUE)));
  }

  public static List<Variant> withUrls(List<Variant> split, UnaryOperator<String> accept) {
    return each(split, variant -> new Variant(accept.apply(variant.url), variant.weight));
  }

  private static <T> List<Variant> each(List<T> items, Function<T, Variant> read) {
    return Input.each("split", "destination", MAX_VARIANTS, items, read);
  }
}
