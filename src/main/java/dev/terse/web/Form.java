package dev.terse.web;

import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.http.HttpStatusCode;
import org.springframework.util.StringUtils;
import org.springframework.web.servlet.ModelAndView;

/**
 * What was typed into a form, and what is wrong with it. Spring's validation is not used, because
 * the services that the API shares do the checks, and their problems already name the field.
 */
final class Form {
  private static final Map<String, String> IN_A_SENTENCE =
      Map.of("startsAt", "the start", "alias", "a custom code", "when.from", "the start");

  private final Map<String, String> values = new HashMap<>();
  private @Nullable Problem problem;

  public String value(String field) {
    return values.getOrDefault(field, "");
  }

  /** Whether any of these fields has a value or an error, so that its fold should be open. */
  public boolean touches(String... fields) {
    return Stream.of(fields).anyMatch(field -> !value(field).isEmpty() || error(field) != null);
  }

  /** The error to show beside a field, without the API's names for fields. */
  public @Nullable String error(String field) {
    if (problem == null || !field.equals(problem.document().field())) {
      return null;
    }
    String cause = "This " + problem.predicate();
    String other = problem.otherField();
    return other == null ? cause : cause.replace(other, IN_A_SENTENCE.getOrDefault(other, other));
  }

  /** An error that belongs to no one field. */
  public @Nullable String error() {
    return problem == null || problem.document().field() != null ? null : problem.getMessage();
  }

  /**
   * Whether the form that was sent and refused is the one of this name, where a page has several.
   */
  public boolean refused(String name) {
    return failed() && value("form").equals(name);
  }

  /** An error in a list, such as a link's rules. It names its item itself. */
  public @Nullable String listError(String field) {
    return problem == null || !field.equals(problem.document().field())
        ? null
        : "The list of "
            + (field.equals("split") ? "destinations" : field)
            + " "
            + problem.predicate();
  }

  public boolean hasLinkOptions() {
    return LinkForm.hasOptions(this);
  }

  /** The whole error, for a part of a page that has no fields to put it beside. */
  public @Nullable String detail() {
    return problem == null ? null : StringUtils.capitalize(problem.document().detail());
  }

  public boolean failed() {
    return problem != null;
  }

  void set(String field, @Nullable Object value) {
    values.put(field, value == null ? "" : value.toString());
  }

  @Nullable String optional(String field) {
    return value(field).isBlank() ? null : value(field).strip();
  }

  /**
   * Does what the form asks for. If that is refused, shows the form's page again with the cause.
   */
  ModelAndView submit(Supplier<ModelAndView> action, Supplier<ModelAndView> page) {
    try {
      return action.get();
    } catch (Problem refused) {
      problem = refused;
      ModelAndView again = page.get();
      again.setStatus(HttpStatusCode.valueOf(refused.status() == 401 ? 403 : refused.status()));
      return again;
    }
  }

  /** The script sends the viewer's zone with every form. Without it, times are UTC. */
  ZoneId zone() {
    try {
      return ZoneId.of(value("timeZone"));
    } catch (DateTimeException unknown) {
      return ZoneOffset.UTC;
    }
  }

  @Nullable Boolean flag(String field) {
    return optional(field) == null ? null : value(field).strip().equals("true");
  }

  @Nullable Integer number(String field) {
    try {
      return DefaultConversionService.getSharedInstance().convert(optional(field), Integer.class);
    } catch (ConversionException malformed) {
      throw Json.wrongType(field, Integer.class);
    }
  }

  /** Reads a large number, which people type with commas or spaces. */
  @Nullable Long count(String field) {
    String digits = value(field).strip().replaceAll("[,.' ](?=\\d{3}(\\D|$))", "");
    if (!digits.matches("\\d{0,18}")) {
      throw Json.wrongType(field, Integer.class);
    }
    return digits.isEmpty() ? null : Long.valueOf(digits);
  }

  /** Reads a date-and-time input in the viewer's zone. */
  @Nullable Instant time(String field) {
    try {
      return value(field).isEmpty()
          ? null
          : LocalDateTime.parse(value(field)).atZone(zone()).toInstant();
    } catch (DateTimeException malformed) {
      throw Problem.invalid(field, "is not a date and time");
    }
  }
}
