package dev.terse.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Programs that were written for a release must keep working with every later build. */
@ParameterizedClass
@MethodSource("dev.terse.release.Release#all")
@Slow
record ReleasedInterfaceTest(Release release) {
  /** These parts of a specification are for people, so they may be reworded. */
  private static final Set<String> PROSE =
      Set.of("description", "summary", "example", "info", "servers");

  @Test
  void everyRouteParameterStatusAndFieldIsStillSpecified() {
    List<String> released = facts("", release.json("openapi.json")).toList();
    assertThat(released).hasSizeGreaterThan(500);
    List<String> current = facts("", Cell.admin.get("/api/openapi.json").json()).toList();
    assertThat(released).filteredOn(fact -> !current.contains(fact)).isEmpty();
  }

  /** Flattens a specification, so that order and additions do not matter. */
  private static Stream<String> facts(String place, JsonNode node) {
    if (node.isObject()) {
      return Stream.concat(
          Stream.of(place),
          node.propertyStream()
              .filter(field -> place.endsWith("/properties") || !PROSE.contains(field.getKey()))
              .flatMap(field -> facts(place + "/" + field.getKey(), field.getValue())));
    }
    return node.isArray()
        ? node.valueStream()
            .flatMap(
                item ->
                    facts(
                        item.has("name") ? place + "/" + item.get("name").asString() : place, item))
        : Stream.of(place + "=" + node);
  }

  @Test
  void everyMetricIsStillServed() throws IOException {
    // Some metrics appear only after a connection has closed, or after a garbage collection.
    Cell.browser.rawGet("/" + Cell.link(""));
    System.gc();
    await()
        .untilAsserted(
            () -> {
              List<String> served =
                  List.of(Cell.admin.get("/actuator/prometheus").body().split("\\s+", -1));
              assertThat(release.text("metrics.txt").lines())
                  .isNotEmpty()
                  .filteredOn(name -> !served.contains(name))
                  .isEmpty();
            });
  }

  @Test
  void everyCommandStillTakesEveryFlag() {
    assertThat(release.json("commands.json").properties())
        .hasSizeGreaterThan(10)
        .allSatisfy(
            command -> {
              Object[] arguments = (command.getKey() + " --help").strip().split(" ", -1);
              assertThat(
                      Terminal.run(Map.of(), "", arguments).expect(0).out().split("[^\\w-]+", -1))
                  .containsAll(command.getValue().valueStream().map(JsonNode::asString).toList());
            });
  }
}
