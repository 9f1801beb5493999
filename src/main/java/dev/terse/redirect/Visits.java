package dev.terse.redirect;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.RateLimits;
import dev.terse.cell.ThisCell;
import dev.terse.click.Clicks;
import dev.terse.code.Reserved;
import dev.terse.destination.Destination;
import dev.terse.destination.Percent;
import dev.terse.domain.BlockedHosts;
import dev.terse.domain.Domains;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.http.Proxies;
import dev.terse.http.Site;
import dev.terse.link.Passwords;
import dev.terse.link.Spelling;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides what a visit gets, and counts it. */
@Component
final class Visits {
  private static final String NO_STORE = "private, no-store";
  private static final long PERMANENT_SECONDS = 90;
  private static final int MAX_FORM_BYTES = 2048;

  private final Targets targets;
  private final ThisCell cell;
  private final StoredTargets stored;
  private final BlockedHosts blocked;
  private final Clicks clicks;
  private final RateLimits limits;
  private final Proxies proxies;
  private final Domains domains;
  private final Site site;
  private final Clock clock;

  Visits(
      Targets targets,
      StoredTargets stored,
      BlockedHosts blocked,
      Clicks clicks,
      RateLimits limits,
      Proxies proxies,
      Domains domains,
      Site site,
      Clock clock,
      ThisCell cell) {
    this.cell = cell;
    this.targets = targets;
    this.stored = stored;
    this.blocked = blocked;
    this.clicks = clicks;
    this.limits = limits;
    this.proxies = proxies;
    this.domains = domains;
    this.site = site;
    this.clock = clock;
  }

  /** Answers without waiting for anything, or returns null if this is not a plain redirect. */
  @Nullable Answer atOnce(Visit visit, Target target) {
    long now = clock.millis();
    boolean plain =
        visit.reads()
            && !visit.preview()
            && !target.isProtected()
            && !isGone(target, now)
            && now >= target.startsAt();
    return plain ? redirect(visit, target, target.status(), now) : null;
  }

  /** Answers any visit. May wait, and throws every refusal. */
  Answer answer(Visit visit, boolean wasRemembered) {
    Address address = visit.address();
    // Every cell leads from these to its own web app.
    if (!address.spelling().isEmpty() && !Reserved.word(address.spelling())) {
      cell.requireOwn("code", address.spelling());
    }
    Target target =
        Spelling.mayLeadSomewhere(address.spelling()) ? targets.find(address, wasRemembered) : null;
    if (target != null && target.limited()) {
      target = stored.find(address);
    }
    long now = clock.millis();
    if (target == null) {
      return unknown(visit);
    } else if (isGone(target, now)) {
      throw gone();
    } else if (now < target.startsAt()) {
      throw notFound();
    } else if (target.isProtected() && (visit.reads() || visit.is("POST"))) {
      return guarded(visit, target, now);
    } else if (visit.reads() && visit.preview()) {
      return page(
          200, "preview", visit, target, Map.of("url", target.url(), "host", target.host()));
    } else if (!target.isProtected() && (visit.reads() || target.status() >= 307)) {
      return redirect(visit, target, target.status(), now);
    } else if (visit.is("POST")) {
      // The form may have been loaded before its password or limit was lifted.
      return redirect(visit, target, 303, now);
    }
    throw new Problem(ProblemType.METHOD_NOT_ALLOWED, "This link takes GET, HEAD and POST.");
  }

  private Answer guarded(Visit visit, Target target, long now) {
    String hash = target.passwordHash();
    if (hash != null) {
      if (visit.reads()) {
        return page(200, "password", visit, target, Map.of());
      }
      String password = password(visit.request());
      if (!limits.passwordAttempt(
          target.linkId(),
          proxies.client(visit.request()),
          () -> Passwords.matches(password, hash))) {
        return page(403, "password", visit, target, Map.of("wrong", true));
      }
    } else if (visit.reads()
        && (visit.preview()
            || visit.is("HEAD")
            || visit.isPrefetch()
            || clicks.isBot(visit.header(HttpHeader.USER_AGENT)))) {
      return page(200, "continue", visit, target, Map.of());
    }
    if (target.limited() && !stored.spendVisit(target)) {
      throw gone();
    }
    return redirect(visit, target, visit.reads() ? target.status() : 303, now);
  }

  private Answer redirect(Visit visit, Target target, int status, long now) {
    if (!visit.is("HEAD")) {
      clicks.record(target.linkId(), now, visit.request());
    }
    // A browser must not keep a redirect past its expiry, nor repeat a limited one by itself.
    boolean kept = (status == 301 || status == 308) && !target.limited();
    return new Answer.Redirect(
        status,
        target.forwardQuery() ? ForwardedQuery.append(target.url(), visit.query()) : target.url(),
        kept
            ? "private, max-age=" + Math.min(PERMANENT_SECONDS, (target.expiresAt() - now) / 1000)
            : NO_STORE);
  }

  private Answer unknown(Visit visit) {
    String spelling = visit.address().spelling();
    boolean root = spelling.isEmpty() && !visit.preview();
    String fallback = root ? visit.domain().rootUrl() : visit.domain().notFoundUrl();
    if (root ? fallback == null : spelling.equalsIgnoreCase("app")) {
      return new Answer.Redirect(302, site.path() + "/app/", NO_STORE);
    }
    if (fallback == null || !visit.reads() || blocked.blocks(Destination.hostNameOf(fallback))) {
      throw notFound();
    }
    return new Answer.Redirect(302, fallback, NO_STORE);
  }

  private Answer page(
      int status, String name, Visit visit, Target target, Map<String, Object> more) {
    Map<String, Object> model = new HashMap<>(more);
    model.put("shortUrl", Percent.decode(domains.shortUrl(visit.domain().id(), target.code())));
    model.put(
        "action",
        (visit.domain().isDefault() ? site.path() : "")
            + "/"
            + Percent.PATH.encode(target.code())
            + (visit.query() == null ? "" : "?" + visit.query()));
    return new Answer.Page(status, "visit/" + name, model);
  }

  private boolean isGone(Target target, long now) {
    return target.url().isEmpty() || now >= target.expiresAt() || blocked.blocks(target.host());
  }

  private static String password(Request request) {
    try {
      return requireNonNullElse(
          FormFields.getFields(request, 10, MAX_FORM_BYTES).getValue("password"), "");
    } catch (RuntimeException unreadable) {
      throw new Problem(
          ProblemType.INVALID_REQUEST,
          "The body must be a form of at most 2 KiB with a password field.");
    }
  }

  private static Problem notFound() {
    return new Problem(
        ProblemType.NOT_FOUND, "There is no link at this address. Check it for typing mistakes.");
  }

  private static Problem gone() {
    return new Problem(ProblemType.GONE, "This link has expired, been used up or been taken down.");
  }
}
