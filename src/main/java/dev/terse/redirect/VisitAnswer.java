package dev.terse.redirect;

import dev.terse.platform.http.Pages;
import dev.terse.platform.http.Problem;
import java.util.function.Supplier;

/** What a visit gets, unless a problem is thrown. */
sealed interface VisitAnswer {
  String NO_STORE = "private, no-store";

  int status();

  /**
   * The most bytes that its own texts can take. This is known before a page is rendered, so a
   * refusal costs little.
   */
  int maxBytes();

  /** Sends the visitor on. */
  record Redirect(int status, String location, String cacheControl) implements VisitAnswer {
    @Override
    public int maxBytes() {
      return location.length();
    }
  }

  /** Shows the visitor a page. */
  record Page(int status, Pages.View view) implements VisitAnswer {
    @Override
    public int maxBytes() {
      return "&quot;".length() * view.model().toString().length();
    }
  }

  /** Refuses the visit. A browser gets the page, and any other client the problem. */
  record Refusal(Problem problem, Supplier<Pages.View> page) implements VisitAnswer {
    @Override
    public int status() {
      return problem.status();
    }

    @Override
    public int maxBytes() {
      return 0;
    }
  }
}
