package dev.terse.domain;

import dev.terse.code.Reserved;
import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import dev.terse.destination.RefusedUrl;
import dev.terse.http.Input;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.setting.WrongSetting;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The one check that every destination passes, whichever way it is set. */
@Component
public final class Destinations {
  private static final Pattern ONE_SEGMENT = Pattern.compile("/[^/]++/?");

  private final DestinationParser parser;
  private final Domains domains;
  private final BlockedHosts blocked;

  Destinations(
      @Value("${terse.extra-schemes:}") List<String> extraSchemes,
      Domains domains,
      BlockedHosts blocked) {
    this.parser =
        WrongSetting.reading("TERSE_EXTRA_SCHEMES", () -> new DestinationParser(extraSchemes));
    this.domains = domains;
    this.blocked = blocked;
  }

  public Destination accept(String field, @Nullable String input) {
    Destination destination;
    try {
      destination = parser.parse(Input.required(field, input));
    } catch (RefusedUrl refused) {
      throw Problem.invalid(field, refused.getMessage());
    }
    // Whether the code exists yet does not matter: making it later would close a loop.
    String own = domains.ownPath(destination);
    if (own != null && ONE_SEGMENT.matcher(own).matches() && !Reserved.path(own)) {
      throw Problem.invalid(field, "is one of this instance's own short links");
    }
    if (blocked.blocks(destination.hostName())) {
      throw new Problem(
          ProblemType.BLOCKED_DESTINATION, field, "leads to a host that is blocked here");
    }
    return destination;
  }
}
