package dev.terse.transfer.file.columns;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates as programs and people spell them. It never guesses between day and month. */
public record Dates(@Nullable Order order, ZoneId zone) {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:T|\\b)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)([.,]\\d{1,9})?)?\\s*(?:([ap])\\.?m\\.?)?\\s*(?:(Z|UTC|GMT)?\\s*([+-]\\d\\d(?::?\\d\\d)?)?)");
  private static final Pattern ISO =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,18}(Z|[+-]\\d\\d:\\d\\d)");
  private static final Pattern SQL = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");
  private static final Pattern SINCE_1970 = Pattern.compile("(\\d{9,10}|\\d{13})(\\.\\d+)?");
  private static final Pattern EXCEL_DAYS = Pattern.compile("\\d{5}([.,]\\d+)?");
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "(\\d{4})[-/. ]?(\\d\\d)[-/. ]?(\\d\\d)|(\\d{4})[-/. ](\\d{1,2})[-/. ](\\d{1,2})");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d{1,2})([-/.]) ?(\\d{1,2})[-/.] ?(\\d{4}|\\d\\d)");
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[ ,]+)?(?:(\\d{1,2})(?:st|nd|rd|th)?[-."
              + " ]+([a-z]{3,9})|([a-z]{3,9})[-. ]+(\\d{1,2})(?:st|nd|rd|th)?)[-.,"
              + " ]+(\\d{4}|\\d\\d)");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59Z");
  private static final LocalDateTime EXCEL_EPOCH = LocalDateTime.of(1899, 12, 30, 0, 0);

  /** Which comes first in a date such as 03/04/2024. */
  public enum Order {
    DMY,
    MDY
  }

  /** The orders under which this text is a date, or both if the order does not matter to it. */
  public static Set<Order> ordersThatFit(String text) {
    Matcher date = YEAR_LAST.matcher(dayOf(text));
    int first = date.matches() ? Integer.parseInt(date.group(1)) : 0;
    int second = date.matches() ? Integer.parseInt(date.group(3)) : 0;
    return (first > 12) == (second > 12)
        ? EnumSet.allOf(Order.class)
        : EnumSet.of(first > 12 ? Order.DMY : Order.MDY);
  }

  /** Whether both orders fit, and give different days. Dots alone mean day first. */
  public static boolean isAmbiguous(String text) {
    Matcher date = YEAR_LAST.matcher(dayOf(text));
    return date.matches()
        && !date.group(2).equals(".")
        && Integer.parseInt(date.group(1)) != Integer.parseInt(date.group(3))
        && Integer.parseInt(date.group(1)) <= 12
        && Integer.parseInt(date.group(3)) <= 12;
  }

  public static LocalDateTime ofExcel(double days) {
    return EXCEL_EPOCH.plusSeconds(Math.round(days * 86_400));
  }

  /** Reads a time that has passed, in which the year 99 is 1999. In an expiry it is 2099. */
  public Instant readPast(String text) {
    OffsetDateTime time = read(text).atOffset(ZoneOffset.UTC);
    return time.getYear() >= 2070
            && time.getYear() <= 2100
            && !text.matches("(?s).*\\d{4}.*(?<![+-]\\d{4})")
        ? time.minusYears(100).toInstant()
        : time.toInstant();
  }

  /** Reads the end of something, where a date without a time includes that whole day. */
  public Instant readEnd(String text) {
    Instant start = read(text);
    boolean hasTime =
        text.indexOf(':') >= 0
            || SINCE_1970.matcher(text).matches()
            || text.matches("\\d{5}[.,]0*[1-9]\\d*");
    Instant end =
        hasTime
            ? start
            : start.atZone(zone).plusDays(1).toLocalDate().atStartOfDay(zone).toInstant();
    // People write 9999-12-31 for "never".
    return end.isAfter(LAST) && !start.isAfter(LAST) ? LAST : end;
  }

  /** Throws {@link DateTimeException} for what is not a date. */
  public Instant read(String text) {
    if (text.length() > 80) {
      throw new DateTimeException("too long");
    } else if (ISO.matcher(text).matches()) {
      return OffsetDateTime.parse(text).toInstant();
    } else if (SQL.matcher(text).matches()) {
      return LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone).toInstant();
    } else if (SINCE_1970.matcher(text).matches()) {
      String whole = text.split("\\.", 2)[0];
      return Instant.ofEpochMilli(Long.parseLong(whole) * (whole.length() <= 10 ? 1000 : 1));
    } else if (EXCEL_DAYS.matcher(text).matches()) {
      return ofExcel(Double.parseDouble(text.replace(',', '.'))).atZone(zone).toInstant();
    }
    LocalDate day = day(dayOf(text));
    Matcher time = TIME.matcher(spaced(text));
    if (!time.find()) {
      return day.atStartOfDay(zone).toInstant();
    }
    int hour = Integer.parseInt(time.group(1));
    if (time.group(5) != null) {
      hour =
          ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
              + (time.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    int nanos =
        time.group(4) == null
            ? 0
            : new BigDecimal(time.group(4).replace(',', '.')).movePointRight(9).intValue();
    ZoneId stated =
        time.group(7) != null
            ? ZoneOffset.of(time.group(7))
            : time.group(6) != null ? ZoneOffset.UTC : zone;
    return day.atTime(
            hour,
            Integer.parseInt(time.group(2)),
            Integer.parseInt(requireNonNullElse(time.group(3), "0")),
            nanos)
        .atZone(stated)
        .toInstant();
  }

  private LocalDate day(String text) {
    Matcher date = YEAR_FIRST.matcher(text);
    if (date.matches()) {
      int from = date.group(1) == null ? 4 : 1;
      return day(date.group(from), Integer.parseInt(date.group(from + 1)), date.group(from + 2));
    }
    date = YEAR_LAST.matcher(text);
    if (date.matches()) {
      boolean monthFirst = order == Order.MDY;
      return day(
          date.group(4),
          Integer.parseInt(date.group(monthFirst ? 1 : 3)),
          date.group(monthFirst ? 3 : 1));
    }
    date = NAMED.matcher(text);
    if (date.matches()) {
      String name = requireNonNullElse(date.group(2), date.group(3)).toUpperCase(Locale.ROOT);
      int month =
          Stream.of(Month.values())
              .filter(each -> each.name().startsWith(name))
              .mapToInt(Month::getValue)
              .findFirst()
              .orElse(0);
      return day(date.group(5), month, requireNonNullElse(date.group(1), date.group(4)));
    }
    throw new DateTimeException("no known spelling");
  }

  private static LocalDate day(String year, int month, String day) {
    return LocalDate.of(
        Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0), month, Integer.parseInt(day));
  }

  private static String dayOf(String text) {
    return TIME.matcher(spaced(text))
        .replaceFirst(" ")
        .toLowerCase(Locale.ROOT)
        .replaceFirst("(,| at)? *$", "")
        .strip();
  }

  private static String spaced(String text) {
    return text.substring(0, Math.min(text.length(), 81))
        .replace('\u00a0', ' ')
        .replace('\u202f', ' ');
  }
}
