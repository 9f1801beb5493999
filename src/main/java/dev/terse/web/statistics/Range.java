package dev.terse.web.statistics;

import dev.terse.platform.http.Input;
import dev.terse.web.page.Form;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The stretches of time that a page of statistics can show. */
enum Range {
  DAY("Last 24 hours"),
  WEEK("Last 7 days"),
  MONTH("Last 30 days"),
  QUARTER("Last 90 days"),
  THIS_MONTH("This month"),
  LAST_MONTH("Last month"),
  THIS_YEAR("This year"),
  YEAR("Last 12 months"),
  YEARS("Last 5 years"),
  ALL("All time"),
  DATES("Between two dates");

  private final String label;

  Range(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The range that a page's address names, if it names one. */
  static Optional<Range> askedBy(Form form) {
    String name = form.optional("range");
    return name != null
        ? Optional.of(Input.choice("range", name, Range.class))
        : form.touches("from", "to") ? Optional.of(DATES) : Optional.empty();
  }

  /**
   * The range that shows the clicks best. A new link gets a short one, and a link whose clicks are
   * all old gets all of its time.
   *
   * @param days the clicks of each of the last 30 days
   * @param before the clicks of the 30 days before those
   */
  static Range fitting(List<Long> days, long before, BooleanSupplier hasOlderClicks) {
    long quiet = days.stream().takeWhile(clicks -> clicks == 0).count();
    long sinceFirst = days.size() - quiet;
    if (sinceFirst == 0) {
      return before > 0 || hasOlderClicks.getAsBoolean() ? ALL : MONTH;
    }
    return before > 0 || sinceFirst > 7 ? MONTH : sinceFirst > 1 ? WEEK : DAY;
  }
}
