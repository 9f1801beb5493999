package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.destination.Destination;
import dev.terse.host.BlockedHosts;
import dev.terse.host.Domains;
import dev.terse.link.settings.Lifetime;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Shows a link as far as a caller may see it. */
@Component
public record LinkViews(Domains domains, BlockedHosts blocked, Clock clock) {
  public LinkView of(Link link, Caller caller) {
    return of(link, caller, null);
  }

  /** Also gives the HTTP status of one item in a bulk answer. */
  public LinkView of(Link link, Caller caller, @Nullable Integer status) {
    LinkSettings settings = link.settings();
    LinkState state =
        LinkState.stored(link.isDeleted(), settings.disabled(), settings.maxVisits(), link.visits())
            .at(
                clock.millis(),
                Lifetime.of(settings.startsAt(), settings.expiresAt()),
                blocked.blocksAny(settings.urls().stream().map(Destination::hostNameOf).toList()));
    return LinkView.of(link, caller, status, domains, state);
  }
}
