package dev.terse.web.statistics;

import static java.util.Objects.requireNonNull;

import dev.terse.click.Statistics;
import dev.terse.platform.http.Input;
import dev.terse.web.page.Address;
import dev.terse.web.page.Form;
import dev.terse.web.page.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The days that a page's address asks for.
 *
 * @param query the same as the API takes it
 */
record Period(Range range, LocalDate first, LocalDate last, ZoneId zone, Statistics.Query query) {
  /** The form's fields that choose it. */
  static final List<String> FIELDS = List.of("range", "from", "to", "timeZone");

  static Period of(Range range, Form form, Instant now, Supplier<Instant> firstClick) {
    ZoneId zone = form.zone();
    LocalDate today = LocalDate.ofInstant(now, zone);
    YearMonth month = YearMonth.from(today);
    if (range == Range.DAY) {
      ZonedDateTime from = now.atZone(zone).truncatedTo(ChronoUnit.HOURS).minusHours(23);
      return new Period(
          range,
          from.toLocalDate(),
          today,
          zone,
          new Statistics.Query(
              from.toInstant().toString(),
              from.plusHours(24).toInstant().toString(),
              "hour",
              zone.getId(),
              "previous"));
    }
    LocalDate first =
        switch (range) {
          case WEEK -> today.minusDays(6);
          case DAY, MONTH -> today.minusDays(29);
          case QUARTER -> today.minusDays(89);
          case THIS_MONTH -> month.atDay(1);
          case LAST_MONTH -> month.minusMonths(1).atDay(1);
          case THIS_YEAR -> today.withDayOfYear(1);
          case YEAR -> month.minusMonths(11).atDay(1);
          case YEARS -> month.minusMonths(59).atDay(1);
          case ALL -> Collections.min(List.of(today, LocalDate.ofInstant(firstClick.get(), zone)));
          case DATES -> date(form, "from", today.minusDays(29));
        };
    LocalDate last =
        switch (range) {
          case THIS_MONTH, YEAR, YEARS -> month.atEndOfMonth();
          case LAST_MONTH -> month.minusMonths(1).atEndOfMonth();
          case THIS_YEAR -> today.withMonth(12).withDayOfMonth(31);
          case DATES -> date(form, "to", today);
          default -> today;
        };
    long days = ChronoUnit.DAYS.between(first, last) + 1;
    return new Period(
        range,
        first,
        last,
        zone,
        new Statistics.Query(
            first.toString(),
            last.toString(),
            days <= 2 ? "hour" : days <= 125 ? "day" : "month",
            zone.getId(),
            range == Range.ALL ? null : "previous"));
  }

  private static LocalDate date(Form form, String field, LocalDate otherwise) {
    return form.optional(field) == null
        ? otherwise
        : LocalDate.ofInstant(
            Input.moment(field, form.value(field), () -> ZoneOffset.UTC, 0), ZoneOffset.UTC);
  }

  public String label() {
    return first.equals(last)
        ? Words.DATE.format(first)
        : Words.DATE.format(first) + " to " + Words.DATE.format(last);
  }

  /** Whether it is unfinished, unlike the period that it is compared with. */
  boolean isOpen(Instant now) {
    return !last.isBefore(LocalDate.ofInstant(now, zone));
  }

  /** Says which span the rankings cover, if that is more than the period. */
  @Nullable String widerRankings(Statistics stats) {
    Instant from = Input.moment("from", requireNonNull(query.from()), () -> zone, 0);
    Instant to = Input.moment("to", requireNonNull(query.to()), () -> zone, 1);
    DateTimeFormatter time = Words.TIME.withZone(zone);
    return stats.rankedFrom().isBefore(from) || stats.rankedTo().isAfter(to)
        ? time.format(stats.rankedFrom()) + " to " + time.format(stats.rankedTo())
        : null;
  }

  String name(OffsetDateTime piece) {
    return DateTimeFormatter.ofPattern(
            "hour".equals(query.interval())
                ? "d MMM, HH:mm"
                : "day".equals(query.interval()) ? "EEE d MMM" : "MMM yyyy",
            Locale.ENGLISH)
        .format(piece);
  }

  /** The name on the chart's axis, where there is less room. */
  String briefName(OffsetDateTime piece) {
    return "day".equals(query.interval()) ? Words.DAY_OF_YEAR.format(piece) : name(piece);
  }

  /** The address of another page, for the same period. */
  public Address on(Address page) {
    boolean dates = range == Range.DATES;
    return page.with("range", range.id())
        .with("from", dates ? first : null)
        .with("to", dates ? last : null)
        .with("timeZone", zone.getId());
  }

  /** The address of a report, which takes the period as the API does. */
  Address onReport(Address report) {
    return report.withAll(
        new Statistics.Query(query.from(), query.to(), null, zone.getId(), query.compare()));
  }
}
