package dev.terse.redirect;

import java.util.Map;

/** What a visit gets, unless it gets a problem. */
sealed interface VisitAnswer {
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
  record Page(int status, String template, Map<String, Object> model) implements VisitAnswer {
    @Override
    public int maxBytes() {
      return "&quot;".length() * model.toString().length();
    }
  }
}
