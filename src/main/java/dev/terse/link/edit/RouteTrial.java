package dev.terse.link.edit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.settings.Condition;
import dev.terse.link.settings.Destinations;
import dev.terse.link.settings.LinkState;
import dev.terse.link.settings.Variant;
import dev.terse.link.settings.Visitor;
import dev.terse.platform.http.Input;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says where a link would send a visitor whom somebody describes. */
@Component
public record RouteTrial(Links links, Domains domains, Clock clock) {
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
  public record Answer(
      @Schema(
              description =
                  "Hidden as the link's url is. An expired or used-up link gives its expiredUrl, if"
                      + " it has one.")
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

  public Answer answer(Link link, Caller caller, Question asked) {
    Question visitor = asked.checked();
    long now = LinkState.millis(Input.time("at", visitor.at()), clock.millis());
    LinkState state = links.stateOf(link, now);
    String afterExpiry =
        link.settings().expiredUrl() == null
            ? domains.byId(link.domainId()).expiredUrl()
            : link.settings().expiredUrl();
    if (link.hidesUrlsFrom(caller)) {
      return new Answer(null, null, null, state.label());
    } else if (state.hasRunOut() && afterExpiry != null) {
      return new Answer(afterExpiry, null, null, state.label());
    }
    Destinations destinations = link.settings().destinations();
    int choice = destinations.byRule(visitor, now);
    return choice == Destinations.USUAL
        ? new Answer(
            destinations.url(),
            null,
            destinations.split().isEmpty() ? null : destinations.split(),
            state.label())
        : new Answer(destinations.at(choice), choice, null, state.label());
  }
}
