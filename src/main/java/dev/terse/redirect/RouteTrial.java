package dev.terse.redirect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.settings.Condition;
import dev.terse.link.settings.Destinations;
import dev.terse.link.settings.LinkState;
import dev.terse.link.settings.Variant;
import dev.terse.link.settings.Visitor;
import dev.terse.link.visit.Target;
import dev.terse.link.visit.TargetQueries;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.KnownParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * Says where a link would send a visitor whom somebody describes. It reads the link as a visit
 * does.
 */
@RestController
@Tag(name = "Links")
public record RouteTrial(
    Links links, TargetQueries targets, Router router, Domains domains, Clock clock) {
  /** The visitor, and the time of the visit. What is left out is unknown. */
  public record Question(
      @Schema(allowableValues = {"ios", "android", "windows", "macos", "linux", "chromeos"})
          @Nullable String system,
      @Schema(allowableValues = {"mobile", "tablet", "desktop"}) @Nullable String device,
      @Schema(example = "AT") @Nullable String country,
      @Schema(example = "de-AT") @Nullable String language,
      @Schema(description = "A time with an offset. Default: now.") @Nullable String at)
      implements Visitor {

    private Question checked() {
      return new Question(
          given(system, name -> Condition.oneOf("system", name, SYSTEMS)),
          given(device, name -> Condition.oneOf("device", name, DEVICES)),
          given(country, code -> Condition.countryCode("country", code)),
          given(language, tag -> Condition.languageRange("language", tag)),
          given(at, time -> time));
    }

    private static @Nullable String given(@Nullable String value, UnaryOperator<String> check) {
      return value == null || value.isBlank() ? null : check.apply(value.strip());
    }
  }

  /** Where the visitor would go. */
  @Schema(name = "Route")
  public record Outlook(
      @Schema(
              description =
                  "Hidden as the link's url is. A link that is not active gives none, unless it has"
                      + " expired or is used up and has an expiredUrl.")
          @Nullable String url,
      @JsonInclude(JsonInclude.Include.ALWAYS)
          @Schema(
              types = {"integer", "null"},
              description = "The rule that matched, counted from 1.")
          @Nullable Integer rule,
      @Schema(description = "Where people go if no rule matched. Then only bots get url.")
          @Nullable List<Variant> split,
      @Schema(implementation = LinkState.class, description = "The link's state at that time.")
          String state) {}

  @GetMapping("/api/v1/links/{code}/route")
  @KnownParameters
  @Operation(summary = "Ask where a visitor would go, without counting a visit")
  public Outlook getRoute(
      Caller caller,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @ParameterObject Question question) {
    Link link = links.get(caller, domain, code);
    Domain visited = domains.named(domain);
    Question visitor = question.checked();
    Instant at = Input.time("at", visitor.at());
    long now = at == null ? clock.millis() : at.toEpochMilli();
    Target target = requireNonNull(targets.find(link.codeAt(new ShortCode(visited.id(), code))));
    LinkState state = router.state(target, now);
    // The link may have been protected since it was read, so the target is asked too.
    if (!caller.seesProtectedDestinations(link.settings().owner())
        && (link.settings().isProtected() || target.guard().hidesDestination())) {
      return new Outlook(null, null, null, state.label());
    } else if (state != LinkState.ACTIVE) {
      return new Outlook(router.afterExpiry(target, visited, now), null, null, state.label());
    }
    Destinations destinations = target.destinations();
    int choice = destinations.byRule(visitor, now);
    List<Variant> split = destinations.split().isEmpty() ? null : destinations.split();
    return choice == Destinations.USUAL
        ? new Outlook(destinations.url(), null, split, state.label())
        : new Outlook(destinations.at(choice), choice, null, state.label());
  }
}
