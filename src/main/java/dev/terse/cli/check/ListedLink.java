package dev.terse.cli.check;

import dev.terse.cli.check.Verdict.Reason;
import dev.terse.destination.ForwardedPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A link as the API gives it, read for the destinations that a check visits. */
record ListedLink(JsonNode json) {
  /**
   * One destination of the link.
   *
   * @param field where the link holds it, such as {@code url} or {@code rule 2}
   * @param url null if the key may not see it
   */
  record Finding(String field, @Nullable String url, Verdict verdict) {}

  /** {@code visited} is where a visit to the bare code goes, so any {@code {path}} is empty. */
  private record Place(String field, String url, String visited) {}

  String text(String field) {
    return json.path(field).asString("");
  }

  boolean hasTag(String tag) {
    return json.path("tags").valueStream().anyMatch(each -> each.asString().equals(tag));
  }

  Stream<String> urlsToVisit() {
    return skipped() == null ? places().stream().map(Place::visited) : Stream.empty();
  }

  /** Whether one of its destinations is among these verdicts, and is broken. */
  boolean isBroken(Map<String, Verdict> verdicts) {
    return skipped() == null
        && places().stream()
            .filter(place -> verdicts.containsKey(place.visited()))
            .anyMatch(place -> verdict(place, verdicts).result() == Verdict.Result.BROKEN);
  }

  List<Finding> findings(Map<String, Verdict> verdicts) {
    Verdict skipped = skipped();
    return skipped != null
        ? List.of(new Finding("url", json.path("url").stringValue(null), skipped))
        : places().stream()
            .map(place -> new Finding(place.field(), place.url(), verdict(place, verdicts)))
            .toList();
  }

  private static Verdict verdict(Place place, Map<String, Verdict> verdicts) {
    Verdict verdict = Objects.requireNonNull(verdicts.get(place.visited()));
    if (place.visited().equals(place.url())) {
      return verdict;
    }
    return new Verdict(
        verdict.reason() == Reason.NOT_FOUND ? Reason.NEEDS_PATH : verdict.reason(),
        "It was visited with an empty {path}. " + verdict.detail(),
        verdict.movedTo());
  }

  private @Nullable Verdict skipped() {
    if (!json.hasNonNull("url")) {
      return Reason.HIDDEN.because(
          "The link is protected, and this key may not see where it goes.");
    }
    return text("state").equals("blocked")
        ? Reason.BLOCKED_HOST.because("The link leads to a host that is blocked in Terse.")
        : null;
  }

  private List<Place> places() {
    List<Place> places = new ArrayList<>();
    places.add(forwarding("url", json));
    for (int i = 0; i < json.path("rules").size(); i++) {
      places.add(forwarding("rule " + (i + 1), json.path("rules").path(i)));
    }
    for (int i = 0; i < json.path("split").size(); i++) {
      places.add(forwarding("split " + (i + 1), json.path("split").path(i)));
    }
    if (json.hasNonNull("expiredUrl")) {
      places.add(new Place("expiredUrl", text("expiredUrl"), text("expiredUrl")));
    }
    return places;
  }

  private Place forwarding(String field, JsonNode holder) {
    String url = holder.path("url").asString();
    boolean forwards = json.path("forwardPath").asBoolean(false);
    return new Place(field, url, forwards ? ForwardedPath.apply(url, "") : url);
  }
}
