package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.destination.Destination;
import dev.terse.domain.BlockedHosts;
import dev.terse.domain.Domains;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Shows a link, leaving out what its caller may not see. */
@Component
public final class LinkViews {
  private final Domains domains;
  private final BlockedHosts blocked;
  private final Clock clock;

  LinkViews(Domains domains, BlockedHosts blocked, Clock clock) {
    this.domains = domains;
    this.blocked = blocked;
    this.clock = clock;
  }

  public LinkView of(Link link, Caller caller) {
    return of(link, caller, null);
  }

  public LinkView of(Link link, Caller caller, @Nullable Integer status) {
    Options options = link.options();
    boolean counts = caller.key() != null || caller.can(Permission.CREATE);
    return new LinkView(
        status,
        link.code(),
        domains.shortUrl(link.domainId(), link.code()),
        link.urlFor(caller),
        link.createdAt().truncatedTo(ChronoUnit.SECONDS),
        counts ? link.clicks() : null,
        counts ? link.botClicks() : null,
        domains.byId(link.domainId()).host(),
        link.owner(),
        state(link),
        options.title(),
        options.tags().isEmpty() ? null : options.tags(),
        options.startsAt(),
        options.expiresAt(),
        options.maxVisits(),
        options.maxVisits() == null ? null : Math.max(0, options.maxVisits() - link.visits()),
        ifSet(options.passwordHash() != null),
        options.redirectStatus() == 302 ? null : options.redirectStatus(),
        ifSet(options.forwardQuery()),
        ifSet(link.isDisabled()),
        ifSet(link.ignoresCase()));
  }

  private String state(Link link) {
    Options options = link.options();
    if (link.isDeleted()) {
      return "deleted";
    } else if (link.isDisabled()) {
      return "disabled";
    } else if (blocked.blocks(Destination.hostNameOf(link.url()))) {
      return "blocked";
    } else if (options.expiresAt() != null && !options.expiresAt().isAfter(clock.instant())) {
      return "expired";
    } else if (options.maxVisits() != null && link.visits() >= options.maxVisits()) {
      return "used-up";
    }
    return options.startsAt() != null && options.startsAt().isAfter(clock.instant())
        ? "scheduled"
        : "active";
  }

  private static @Nullable Boolean ifSet(boolean flag) {
    return flag ? true : null;
  }
}
