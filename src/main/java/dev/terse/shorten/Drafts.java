package dev.terse.shorten;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.cell.ThisCell;
import dev.terse.domain.Destinations;
import dev.terse.domain.Domains;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.link.Draft;
import dev.terse.link.Options;
import dev.terse.link.Passwords;
import dev.terse.link.Spelling;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Checks a request for a link. */
@Component
final class Drafts {
  private final Destinations destinations;
  private final ThisCell cell;
  private final Domains domains;
  private final Clock clock;

  Drafts(Destinations destinations, Domains domains, Clock clock, ThisCell cell) {
    this.cell = cell;
    this.destinations = destinations;
    this.domains = domains;
    this.clock = clock;
  }

  Draft from(JsonNode fields, Caller caller) {
    ShortenRequest request = Json.bind(fields, ShortenRequest.class);
    for (String name : fields.propertyNames()) {
      if (!name.equals("url")
          && !name.equals("secret")
          && !name.equals("reuse")
          && fields.hasNonNull(name)) {
        caller.need(Permission.CREATE, name);
      }
    }
    String url = destinations.accept("url", request.url()).href();
    String alias = request.alias() == null ? null : Spelling.alias(request.alias());
    if (alias != null) {
      cell.requireOwn("alias", alias);
    }
    boolean secret = requireNonNullElse(request.secret(), false);
    if (secret && alias != null) {
      throw Problem.invalid("secret", "cannot go with alias, since a chosen code is not random");
    }
    int domainId = domains.named(request.domain()).id();
    Options options = Options.of(request, Passwords.hash(request.password()));
    boolean reusable =
        requireNonNullElse(request.reuse(), true)
            && alias == null
            && !secret
            && options.equals(Options.NONE);
    return new Draft(
        domainId,
        url,
        alias,
        secret,
        reusable,
        options,
        caller.owner(),
        caller.name(),
        clock.instant().truncatedTo(ChronoUnit.MICROS));
  }
}
