package dev.terse.click;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.http.Input;
import dev.terse.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time, cut into the hours, days, weeks or months of a time zone.
 *
 * @param from included
 * @param to not included
 * @param starts where each piece begins; the first may be before {@code from}
 */
public record Timeline(Instant from, Instant to, List<ZonedDateTime> starts) {
  private static final int MAX_POINTS = 2500;
  private static final int DEFAULT_DAYS = 30;

  /** The parameters of a request for statistics. */
  public record Query(
      @Schema(description = "A date, or a time with an offset. Default: the last 30 days.")
          @Nullable String from,
      @Schema(
              description =
                  "A date, which is included, or a time with an offset, which is not. Default:"
                      + " now.")
          @Nullable String to,
      @Schema(
              allowableValues = {"hour", "day", "week", "month"},
              defaultValue = "day")
          @Nullable String interval,
      @Schema(example = "Europe/Berlin", defaultValue = "UTC") @Nullable String timeZone) {}

  private enum Interval {
    HOUR,
    DAY,
    WEEK,
    MONTH;

    ZonedDateTime floor(ZonedDateTime time) {
      LocalDate date = time.toLocalDate();
      return switch (this) {
        case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
        case DAY -> date.atStartOfDay(time.getZone());
        case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay(time.getZone());
        case MONTH -> date.withDayOfMonth(1).atStartOfDay(time.getZone());
      };
    }

    ZonedDateTime after(ZonedDateTime start) {
      ZonedDateTime later =
          switch (this) {
            case HOUR -> start.plusHours(1);
            case DAY -> start.plusDays(1);
            case WEEK -> start.plusWeeks(1);
            case MONTH -> start.plusMonths(1);
          };
      // Lord Howe Island sets its clocks back by half an hour.
      return floor(later).isAfter(start) ? floor(later) : later;
    }
  }

  public static Timeline of(Query query, Instant now) {
    ZoneId zone = Input.zone(query.timeZone());
    Interval interval =
        Input.choice("interval", requireNonNullElse(query.interval(), "day"), Interval.class);
    Instant end = query.to() == null ? now.plusMillis(1) : moment("to", query.to(), zone, 1);
    Instant start =
        query.from() == null
            ? Interval.DAY
                .floor(end.minusMillis(1).atZone(zone).minusDays(DEFAULT_DAYS - 1))
                .toInstant()
            : moment("from", query.from(), zone, 0);
    if (!start.isBefore(end)) {
      throw Problem.invalid("from", "must be before to");
    }
    Instant from = quarterOf(start);
    Instant to = quarterOf(end.minusNanos(1)).plusSeconds(Slot.SECONDS);
    List<ZonedDateTime> starts = new ArrayList<>();
    for (ZonedDateTime at = interval.floor(from.atZone(zone));
        at.toInstant().isBefore(to);
        at = interval.after(at)) {
      if (starts.size() == MAX_POINTS) {
        throw Problem.invalid(
            "interval", "gives more than 2,500 points; choose a longer one, or a shorter range");
      }
      starts.add(at);
    }
    return new Timeline(from, to, starts);
  }

  private static Instant quarterOf(Instant time) {
    return Instant.ofEpochSecond(
        time.getEpochSecond() - Math.floorMod(time.getEpochSecond(), Slot.SECONDS));
  }

  private static Instant moment(String field, String text, ZoneId zone, int daysLater) {
    if (!text.matches("\\d{4}-\\d\\d-\\d\\d")) {
      return requireNonNull(Input.time(field, text));
    }
    Instant midnight = requireNonNull(Input.time(field, text + "T00:00Z"));
    return LocalDate.ofInstant(midnight, ZoneOffset.UTC)
        .plusDays(daysLater)
        .atStartOfDay(zone)
        .toInstant();
  }
}
