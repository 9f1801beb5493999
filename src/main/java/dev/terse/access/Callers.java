package dev.terse.access;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Proxies;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Works out who is calling, from their key or from where they call. */
@Component
public final class Callers {
  private final Keys keys;
  private final KeyUse use;
  private final People people;
  private final Clock clock;
  private final LocalUse localUse;
  private final RateLimits limits;
  private final Proxies proxies;
  private final @Nullable Boolean anonymous;
  private volatile int managementPort = -1;

  Callers(
      Keys keys,
      KeyUse use,
      People people,
      Clock clock,
      LocalUse localUse,
      RateLimits limits,
      Proxies proxies,
      AccessSettings settings) {
    this.keys = keys;
    this.use = use;
    this.people = people;
    this.clock = clock;
    this.localUse = localUse;
    this.limits = limits;
    this.proxies = proxies;
    this.anonymous = settings.anonymous();
  }

  @EventListener
  void learnManagementPort(WebServerInitializedEvent started) {
    if ("management".equals(started.getApplicationContext().getServerNamespace())) {
      managementPort = started.getWebServer().getPort();
    }
  }

  /** A wrong key is refused, and never treated as no key. */
  Caller of(HttpServletRequest request) {
    String authorization = request.getHeader("Authorization");
    String secret =
        authorization != null && authorization.regionMatches(true, 0, "Bearer", 0, 6)
            ? authorization.substring(6)
            : request.getHeader("X-Api-Key");
    return secret == null ? keyless(request) : check(secret, request);
  }

  /** A known key passes even when its client is over the limit, so nobody can lock out an admin. */
  public Caller check(String secret, HttpServletRequest request) {
    Caller holder = keys.known(secret.strip());
    if (holder == null) {
      limits.signIn(proxies.client(request));
      holder = keys.stored(secret.strip());
    }
    if (holder == null) {
      throw new Problem(ProblemType.KEY_REQUIRED, "The key is unknown, expired or revoked.");
    }
    use.note(holder);
    return holder;
  }

  /** The person that a condition on {@code person p} finds, if they have access. */
  @Nullable Caller personWhere(String condition, Object... arguments) {
    return people
        .where(condition, arguments)
        .filter(person -> person.hasAccess(clock.instant()))
        .map(Caller::signedIn)
        .orElse(null);
  }

  /**
   * The key with this ID, or else the person, with the rights that they have now. Returns null if
   * they have lost access.
   */
  public @Nullable Caller find(@Nullable UUID keyId, @Nullable UUID personId) {
    return keyId != null
        ? keys.storedWhere("k.id = ?", keyId)
        : personId != null ? personWhere("p.id = ?", personId) : null;
  }

  /**
   * Somebody who can edit under this owner name: a person if there is one, or else the key that
   * lasts longest.
   */
  public Optional<Caller> editorOf(String owner) {
    Instant now = clock.instant();
    Stream<Caller> persons =
        people.select("p.owner = ? order by p.signed_in_at desc", owner).stream()
            .filter(person -> person.hasAccess(now))
            .map(Caller::signedIn);
    Stream<Caller> programs =
        keys.where("k.owner = ? and k.person_id is null", owner).stream()
            .filter(key -> !key.hasExpired(now))
            .sorted(
                Comparator.comparing(
                        (Keys.Key key) -> requireNonNullElse(key.expiresAt(), Instant.MAX))
                    .reversed())
            .map(key -> Caller.with(key, null));
    return Stream.concat(persons, programs).filter(each -> each.can(Permission.EDIT)).findFirst();
  }

  /** Whether a caller still has the owner and all the rights that they had, by the database. */
  public boolean stillHolds(Caller caller) {
    Caller now = caller.isKnown() ? find(caller.keyId(), caller.personId()) : caller;
    return now != null
        && now.owner().equals(caller.owner())
        && now.granted().containsAll(caller.granted());
  }

  Caller keyless(HttpServletRequest request) {
    Set<Permission> granted = EnumSet.noneOf(Permission.class);
    boolean local = localUse.covers(request);
    if (local || request.getLocalPort() == managementPort) {
      granted.add(Permission.METRICS);
    }
    if (requireNonNullElse(anonymous, local)) {
      granted.add(Permission.SHORTEN);
      if (local) {
        granted.add(Permission.CREATE);
      }
    }
    return new Caller(null, null, granted);
  }
}
