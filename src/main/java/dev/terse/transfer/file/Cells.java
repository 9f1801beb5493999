package dev.terse.transfer.file;

import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.StringNode;

/** Reads a row's cells as values. Each method throws a problem that names the column. */
record Cells(Row row, Layout layout, Dates dates) {
  /** Counts are whole, so three digits after a point or a comma are thousands. */
  private static final Pattern COUNT =
      Pattern.compile(
          "\\+?(\\d{1,15}|[1-9]\\d{0,2}(?:[.,'’ \u00a0\u202f\u2009_]\\d{2,3}){0,3}?[.,'’"
              + " \u00a0\u202f\u2009_]\\d{3})(?:[.,]0{1,2})?");

  /** How Chhoto and MySQL say "never". */
  private static final Pattern NEVER = Pattern.compile("(?s)0(\\.0+)?|0000-00-00.*");

  private static final Pattern NOT_DIGITS = Pattern.compile("\\D");

  /** How people and programs say that there is no number or date. */
  private static final Set<String> NONE =
      Set.of("n/a", "na", "-", "–", "—", "--", "none", "never", "unlimited");

  private static final Set<String> YES =
      Set.of("true", "yes", "y", "t", "1", "1.0", "x", "on", "wahr", "vrai");
  private static final Set<String> NO =
      Set.of("false", "no", "n", "f", "0", "0.0", "off", "falsch", "faux");

  /** Reads a setting from the column of its name. */
  @Nullable Object value(Setting<?> setting) {
    Column column = Column.of(setting);
    return switch (setting.kind()) {
      case TEXT -> row.get(column);
      case TEXTS -> texts(column);
      case OBJECTS, OBJECT ->
          Optional.ofNullable(row.get(column)).map(StringNode::valueOf).orElse(null);
      case TIME -> time(column);
      case FLAG -> flag(column);
      case NUMBER ->
          Optional.ofNullable(count(column))
              .map(number -> (int) Math.min(number, Integer.MAX_VALUE))
              .orElse(null);
    };
  }

  private @Nullable String filled(Column column) {
    String text = row.get(column);
    return text == null || NONE.contains(text.toLowerCase(Locale.ROOT)) ? null : text;
  }

  @Nullable Long count(Column column) {
    String text = filled(column);
    if (text == null) {
      return null;
    }
    Matcher count = COUNT.matcher(text);
    if (count.matches()) {
      return Long.valueOf(NOT_DIGITS.matcher(count.group(1)).replaceAll(""));
    }
    // How a spreadsheet writes a number that is too wide for its column.
    if (text.matches("\\d([.,]\\d{1,15})?[eE]\\+?(0?\\d|1[0-4])")) {
      return new BigDecimal(text.replace(',', '.')).longValue();
    }
    throw wrong(column, "is not a whole number");
  }

  @Nullable Boolean flag(Column column) {
    String text = row.get(column);
    if (text != null && !isFlag(text)) {
      throw wrong(column, "is neither true nor false");
    }
    return text == null ? null : YES.contains(text.toLowerCase(Locale.ROOT));
  }

  static boolean isNo(String text) {
    return NO.contains(text.toLowerCase(Locale.ROOT))
        || NONE.contains(text.toLowerCase(Locale.ROOT));
  }

  static boolean isFlag(String text) {
    return YES.contains(text.toLowerCase(Locale.ROOT))
        || NO.contains(text.toLowerCase(Locale.ROOT));
  }

  @Nullable Instant time(Column column) {
    return time(
        column,
        column.equals(Column.CREATED_AT)
            ? dates::readPast
            : column.equals(Column.EXPIRES_AT) ? dates::readEnd : dates::read);
  }

  /** The expiry with a date alone read as its midnight, which is how a row's origin has it. */
  @Nullable Instant expiryAsWritten() {
    return time(Column.EXPIRES_AT, dates::read);
  }

  private @Nullable Instant time(Column column, Function<String, Instant> reader) {
    String text = filled(column);
    try {
      return text == null || NEVER.matcher(text).matches()
          ? null
          : Input.storable(column.label(), reader.apply(text));
    } catch (DateTimeException unknown) {
      throw wrong(column, "is not a date in a known spelling, such as 2030-01-31 14:05");
    }
  }

  private List<String> texts(Column column) {
    String text = row.get(column);
    if (text == null) {
      return List.of();
    } else if (text.equals("[]") || text.startsWith("[\"")) {
      try {
        return Arrays.asList(Json.MAPPER.readValue(text, String[].class));
      } catch (JacksonException broken) {
        throw wrong(column, "is not a JSON array of texts");
      }
    }
    return Stream.of(text.split(layout.tagSeparators(), -1))
        .map(Row::trim)
        .filter(tag -> !tag.isEmpty())
        .toList();
  }

  private static Problem wrong(Column column, String cause) {
    return Problem.invalid(column.label(), cause);
  }
}
