package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;

/** Whether a caller may read or change one link. Each check returns the link, or throws. */
public final class LinkAccess {
  private LinkAccess() {}

  static Link reachable(Caller caller, Link link) {
    if (!caller.reaches(link.settings().owner())) {
      throw notFound();
    }
    if (link.isErased()) {
      throw new Problem(ProblemType.GONE, "This link was erased.");
    }
    return link;
  }

  public static Link editable(Caller caller, Link link) {
    if (!caller.manages(reachable(caller, link).settings().owner())) {
      throw new Problem(
          ProblemType.FORBIDDEN,
          "This link belongs to another owner. Only they, a manager or an admin can change it.");
    }
    return link;
  }

  public static Problem notFound() {
    return new Problem(ProblemType.NOT_FOUND, "There is no link with this code on this domain.");
  }
}
