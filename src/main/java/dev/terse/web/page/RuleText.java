package dev.terse.web.page;

import com.ibm.icu.text.ListFormatter;
import com.ibm.icu.util.ULocale;
import dev.terse.link.settings.Condition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts rules into words. */
public final class RuleText {
  private static final Map<String, String> NAMES =
      Map.of(
          "ios",
          "iOS",
          "android",
          "Android",
          "windows",
          "Windows",
          "macos",
          "macOS",
          "linux",
          "Linux",
          "chromeos",
          "ChromeOS",
          "mobile",
          "phone",
          "tablet",
          "tablet",
          "desktop",
          "computer");

  private RuleText() {}

  /** The name of a system or of a kind of device. */
  public static String name(String value) {
    return NAMES.getOrDefault(value, value);
  }

  public static String country(String code) {
    return Locale.forLanguageTag("und-" + code).getDisplayCountry(Locale.ENGLISH);
  }

  /** The code of the country with this English name. People also write UK and USA. */
  public static Optional<String> countryCode(String name) {
    return Optional.ofNullable(Map.of("UK", "GB", "USA", "US").get(name.toUpperCase(Locale.ROOT)))
        .or(
            () ->
                Stream.of(Locale.getISOCountries())
                    .filter(code -> country(code).equalsIgnoreCase(name))
                    .findFirst());
  }

  public static Optional<String> languageCode(String name) {
    return Stream.of(Locale.getISOLanguages())
        .map(code -> Locale.forLanguageTag(code).toLanguageTag())
        .filter(code -> language(code).equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * The subject of a rule's sentence, such as "Visitors on iOS in Germany or Austria". Pages add
   * its times.
   */
  public static String visitors(Condition when) {
    String parts =
        part(" on a ", when.device(), RuleText::name)
            + part(when.device() == null ? " on " : " with ", when.system(), RuleText::name)
            + part(" in ", when.country(), RuleText::country)
            + part(" who prefer ", when.language(), RuleText::language);
    return parts.isEmpty() ? "All visitors" : "Visitors" + parts;
  }

  private static String language(String range) {
    String name = Locale.forLanguageTag(range).getDisplayName(Locale.ENGLISH);
    return range.equals("*") ? "any language" : name.isEmpty() ? range : name;
  }

  private static String part(
      String start, @Nullable List<String> values, UnaryOperator<String> naming) {
    return values == null
        ? ""
        : start
            + ListFormatter.getInstance(
                    ULocale.ENGLISH, ListFormatter.Type.OR, ListFormatter.Width.WIDE)
                .format(values.stream().map(naming).toList());
  }
}
