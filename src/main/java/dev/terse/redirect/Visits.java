package dev.terse.redirect;

import dev.terse.access.RateLimits;
import dev.terse.click.Clicks;
import dev.terse.code.CodeRules;
import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.host.BlockedHosts;
import dev.terse.link.settings.LinkState;
import dev.terse.link.settings.Passwords;
import dev.terse.link.visit.Target;
import dev.terse.link.visit.TargetQueries;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Proxies;
import dev.terse.platform.http.Site;
import dev.terse.platform.store.Instance;
import java.time.Clock;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides what a visit gets, and counts it. */
@Component
record Visits(
    Targets targets,
    TargetQueries stored,
    BlockedHosts blocked,
    Clicks clicks,
    RateLimits limits,
    Proxies proxies,
    Router router,
    VisitPages pages,
    Site site,
    Clock clock,
    ThisCell cell,
    Instance instance) {
  private static final String NO_STORE = "private, no-store";
  private static final long PERMANENT_SECONDS = 90;

  /**
   * Answers without waiting for anything, or returns null if the answer is not a redirect that
   * memory can give.
   */
  @Nullable VisitAnswer atOnce(Visit visit, Target target) {
    long now = clock.millis();
    if (!visit.reads() || visit.previews(target) || target.guard().limited()) {
      return null;
    } else if (router.state(target, now) != LinkState.ACTIVE) {
      return afterExpiry(visit, target, now);
    }
    return target.guard().needsForm()
        ? null
        : redirect(visit, target, target.forwarding().status(), now);
  }

  /** Answers any visit. May wait, and throws every refusal. */
  VisitAnswer answer(Visit visit, boolean wasRemembered) {
    ShortCode code = visit.code();
    // Reserved words and the root belong to no cell, so skip the ownership check.
    if (!isRoot(visit) && !CodeRules.isReserved(code.text())) {
      cell.requireOwn("code", code.text());
    }
    Target target = code.isPossible() ? targets.find(code, wasRemembered) : null;
    if (target != null && target.guard().limited()) {
      target = stored.find(code);
      // This comes second, so it sees any press that spent the last visit before the look-up.
      if (target != null && stored.isRepeat(press(visit, target))) {
        target = stored.findUnspent(code);
      }
    }
    long now = clock.millis();
    if (target == null) {
      return unknown(visit);
    }
    LinkState state = router.state(target, now);
    if (state.isGone()) {
      return orGone(afterExpiry(visit, target, now));
    } else if (state == LinkState.SCHEDULED) {
      throw notFound();
    } else if (visit.reads() && visit.previews(target) && !target.guard().hidesDestination()) {
      return pages.preview(visit, target);
    } else if (target.guard().needsForm() && (visit.reads() || visit.is("POST"))) {
      return guarded(visit, target, now);
    } else if (!target.guard().needsForm()
        && (visit.reads() || target.forwarding().status() >= 307)) {
      return redirect(visit, target, target.forwarding().status(), now);
    } else if (visit.is("POST")) {
      // The form may have been loaded before its password or limit was lifted.
      return redirect(visit, target, 303, now);
    }
    throw new Problem(ProblemType.METHOD_NOT_ALLOWED, "This link takes GET, HEAD and POST.");
  }

  private VisitAnswer guarded(Visit visit, Target target, long now) {
    // This comes first, so that a path which cannot be forwarded spends no visit.
    Router.Trip trip = router.route(visit, target, now);
    String hash = target.guard().passwordHash();
    if (hash != null) {
      if (visit.reads()) {
        return pages.askPassword(visit, target);
      }
      String password = visit.strictField("password");
      if (!limits.passwordAttempt(
          target.linkId(),
          proxies.client(visit.request()),
          () -> Passwords.matches(password, hash))) {
        return pages.wrongPassword(visit, target);
      }
    } else if (visit.reads()
        && (target.guard().confirm()
            || visit.previews(target)
            || visit.is("HEAD")
            || visit.isPrefetch()
            || clicks.isBot(visit.header(HttpHeader.USER_AGENT)))) {
      return pages.askToContinue(visit, target);
    }
    int status = visit.reads() ? target.forwarding().status() : 303;
    if (!target.guard().limited() || stored.spendVisit(target, press(visit, target))) {
      return counted(visit, target, trip, status, now);
    } else if (stored.isRepeat(press(visit, target))) {
      return uncounted(target, trip, status, now);
    }
    // The link has changed since it was read, most likely because somebody else spent its last
    // visit.
    Target latest = stored.find(visit.code());
    return orGone(latest == null ? null : afterExpiry(visit, latest, now));
  }

  /**
   * The redirect of an expired or used-up link, which is not a click. Returns null if there is
   * none.
   */
  private @Nullable VisitAnswer afterExpiry(Visit visit, Target target, long now) {
    String url = router.afterExpiry(target, visit.domain(), now);
    boolean follows = (visit.reads() || visit.is("POST")) && !visit.previews(target);
    return url == null || !follows ? null : new VisitAnswer.Redirect(302, url, NO_STORE);
  }

  /**
   * Identifies one client's presses on one loaded form, so that a double tap is one visit. A copy
   * of the request that comes from elsewhere is another press.
   */
  private @Nullable String press(Visit visit, Target target) {
    String form = visit.is("POST") ? visit.field("press") : "";
    return form.isEmpty()
        ? null
        : instance.pseudonym(
            String.join(
                "\n",
                Long.toString(target.linkId()),
                proxies.client(visit.request()).getHostAddress(),
                visit.header(HttpHeader.USER_AGENT),
                form));
  }

  private VisitAnswer redirect(Visit visit, Target target, int status, long now) {
    return counted(visit, target, router.route(visit, target, now), status, now);
  }

  private VisitAnswer counted(Visit visit, Target target, Router.Trip trip, int status, long now) {
    if (!visit.is("HEAD")) {
      clicks.record(target, trip.choice(), now, visit.request());
    }
    return uncounted(target, trip, status, now);
  }

  private static VisitAnswer uncounted(Target target, Router.Trip trip, int status, long now) {
    // A browser must not keep a redirect past its expiry, nor repeat one that is limited or may
    // differ next time.
    boolean kept =
        (status == 301 || status == 308)
            && !target.guard().limited()
            && !target.destinations().vary();
    return new VisitAnswer.Redirect(
        status,
        trip.location(),
        kept
            ? "private, max-age="
                + Math.min(PERMANENT_SECONDS, (target.lifetime().expiresAt() - now) / 1000)
            : NO_STORE);
  }

  /**
   * The base path without its slash is the root too. A proxy may have stripped the path, so a
   * stored code of that name still wins.
   */
  private boolean isRoot(Visit visit) {
    return visit.code().text().isEmpty()
        || (visit.domain().isDefault()
            && site.path().equals(visit.request().getHttpURI().getPath()));
  }

  private VisitAnswer unknown(Visit visit) {
    String spelling = visit.code().text();
    boolean root = isRoot(visit) && !visit.plus();
    String fallback = root ? visit.domain().rootUrl() : visit.domain().notFoundUrl();
    if (root ? fallback == null : spelling.equalsIgnoreCase("app")) {
      return new VisitAnswer.Redirect(302, site.path() + "/app/", NO_STORE);
    }
    if (fallback == null || !visit.reads() || blocked.blocks(Destination.hostNameOf(fallback))) {
      throw notFound();
    }
    return new VisitAnswer.Redirect(302, fallback, NO_STORE);
  }

  private static Problem notFound() {
    return new Problem(
        ProblemType.NOT_FOUND, "There is no link at this address, or it has not started yet.");
  }

  private static VisitAnswer orGone(@Nullable VisitAnswer answer) {
    if (answer == null) {
      throw new Problem(
          ProblemType.GONE, "This link has expired, been used up or been taken down.");
    }
    return answer;
  }
}
