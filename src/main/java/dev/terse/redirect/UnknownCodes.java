package dev.terse.redirect;

import static dev.terse.redirect.VisitAnswer.NO_STORE;

import dev.terse.destination.Destination;
import dev.terse.destination.ForwardedPath;
import dev.terse.host.BlockedHosts;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides what a visit gets if no link answers it. */
@Component
record UnknownCodes(BlockedHosts blocked, Site site) {
  /**
   * The base path without its slash is the root too. A proxy may have stripped the path, so a
   * stored code of that name still wins.
   */
  boolean isRoot(Visit visit) {
    return visit.code().text().isEmpty()
        || (visit.domain().isDefault()
            && site.path().equals(visit.request().getHttpURI().getPath()));
  }

  /** Answers a visit to a public domain, or throws a 404. */
  VisitAnswer answer(Visit visit) {
    boolean root = isRoot(visit) && !visit.plus();
    if (root ? visit.domain().rootUrl() == null : visit.code().text().equalsIgnoreCase("app")) {
      return toApp();
    }
    VisitAnswer fallback = fallback(visit);
    if (fallback == null) {
      throw notFound();
    }
    return fallback;
  }

  VisitAnswer toApp() {
    return new VisitAnswer.Redirect(302, site.path() + "/app/", NO_STORE);
  }

  /** Where the domain sends a visit that no link answers, if anywhere. */
  @Nullable VisitAnswer fallback(Visit visit) {
    boolean root = isRoot(visit) && !visit.plus();
    String url = root ? visit.domain().rootUrl() : visit.domain().notFoundUrl();
    if (url == null || !visit.reads() || blocked.blocks(Destination.hostNameOf(url))) {
      return null;
    }
    boolean fills = !root && ForwardedPath.hasPlaceholder(url);
    return new VisitAnswer.Redirect(
        302, fills ? Router.forward(url, visit.path().substring(1)) : url, NO_STORE);
  }

  static Problem notFound() {
    return new Problem(
        ProblemType.NOT_FOUND, "There is no link at this address, or it has not started yet.");
  }
}
