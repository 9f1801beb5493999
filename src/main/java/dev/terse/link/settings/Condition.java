package dev.terse.link.settings;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a rule applies. Every part that is set must hold, and a list holds by any of its values. */
public record Condition(
    @ArraySchema(
            schema =
                @Schema(
                    allowableValues = {"ios", "android", "windows", "macos", "linux", "chromeos"}))
        @Nullable List<String> system,
    @ArraySchema(schema = @Schema(allowableValues = {"mobile", "tablet", "desktop"}))
        @Nullable List<String> device,
    @ArraySchema(schema = @Schema(example = "AT", description = "An ISO 3166-1 alpha-2 code."))
        @Nullable List<String> country,
    @ArraySchema(
            schema = @Schema(example = "de", description = "A BCP 47 range: de matches de-CH."))
        @Nullable List<String> language,
    @Nullable Instant from,
    @Nullable Instant until) {
  private static final Set<String> COUNTRIES =
      Locale.getISOCountries(Locale.IsoCountryCode.PART1_ALPHA2);
  private static final int MAX_COUNTRIES = 250;
  private static final int MAX_VALUES = 50;
  private static final int MAX_TAG = 35;
  private static final Pattern RANGE = Pattern.compile("\\*|[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*");

  /** Returns it in its stored form, or throws a problem that names the part at fault. */
  public Condition checked() {
    if (Stream.of(system, device, country, language, from, until).allMatch(Objects::isNull)) {
      throw Problem.invalid("when", "needs at least one condition");
    }
    if (from != null && until != null && !until.isAfter(from)) {
      throw Problem.conflicting("when.until", "must be after %s", "when.from");
    }
    return new Condition(
        values(
            "when.system",
            system,
            MAX_VALUES,
            (field, name) -> oneOf(field, name, Visitor.SYSTEMS)),
        values(
            "when.device",
            device,
            MAX_VALUES,
            (field, name) -> oneOf(field, name, Visitor.DEVICES)),
        values("when.country", country, MAX_COUNTRIES, Condition::countryCode),
        values("when.language", language, MAX_VALUES, Condition::languageRange),
        from == null ? null : Input.storable("when.from", from),
        until == null ? null : Input.storable("when.until", until));
  }

  /** Asks the visitor only what it must, since an answer may need a look-up. */
  boolean holds(Visitor visitor, long now) {
    return (from == null || now >= from.toEpochMilli())
        && (until == null || now < until.toEpochMilli())
        && (system == null || has(system, visitor.system()))
        && (device == null || has(device, visitor.device()))
        && (country == null || has(country, visitor.country()))
        && (language == null || covers(language, visitor.language()));
  }

  private static boolean has(List<String> values, @Nullable String value) {
    return value != null && values.contains(value);
  }

  private static boolean covers(List<String> ranges, @Nullable String tag) {
    for (int i = 0; tag != null && i < ranges.size(); i++) {
      String range = ranges.get(i);
      if (range.equals("*")
          || (tag.regionMatches(true, 0, range, 0, range.length())
              && (tag.length() == range.length() || tag.charAt(range.length()) == '-'))) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable List<String> values(
      String field, @Nullable List<String> given, int max, BinaryOperator<String> check) {
    if (given != null && (given.isEmpty() || given.size() > max)) {
      throw Problem.invalid(field, "must have 1 to " + max + " values");
    }
    return given == null
        ? null
        : given.stream()
            .map(value -> check.apply(field, requireNonNullElse(value, "").strip()))
            .distinct()
            .toList();
  }

  public static String oneOf(String field, String value, List<String> names) {
    String name = value.toLowerCase(Locale.ROOT);
    if (!names.contains(name)) {
      throw Problem.invalid(field, "takes only " + String.join(", ", names));
    }
    return name;
  }

  public static String countryCode(String field, String value) {
    String code = value.toUpperCase(Locale.ROOT);
    // Kosovo has no official code, and sources of countries agree on this one.
    if (!COUNTRIES.contains(code) && !code.equals("XK")) {
      throw Problem.invalid(
          field, "takes only the two-letter codes of ISO 3166-1, such as AT or GB");
    }
    return code;
  }

  public static String languageRange(String field, String value) {
    if (value.length() > MAX_TAG || !RANGE.matcher(value).matches()) {
      throw Problem.invalid(field, "takes only language tags, such as de or pt-BR");
    }
    return value;
  }

  /** Roughly the bytes that it takes in memory. */
  public int weight() {
    return 150
        + 80
            * Stream.of(system, device, country, language)
                .mapToInt(values -> values == null ? 0 : values.size())
                .sum();
  }
}
