package dev.terse.web;

import dev.terse.http.Problem;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.servlet.ModelAndView;

/** What was typed into a form, and what is wrong with it. */
public final class Form {
  private final Map<String, String> values = new HashMap<>();
  private Problem.@Nullable Document problem;

  Form() {}

  public String value(String field) {
    return values.getOrDefault(field, "");
  }

  /** Whether any of these fields has a value or an error, so that its fold should be open. */
  public boolean touches(String... fields) {
    return Stream.of(fields).anyMatch(field -> !value(field).isEmpty() || error(field) != null);
  }

  /**
   * The error that belongs beside a field. It starts with the API's name for it, which the label
   * replaces.
   */
  public @Nullable String error(String field) {
    return problem == null || !field.equals(problem.field())
        ? null
        : "This"
            + problem
                .detail()
                .substring(field.length())
                .replace("startsAt", "the start")
                .replace("with alias", "with a custom code");
  }

  /** An error that belongs to no one field. */
  public @Nullable String error() {
    return problem == null || problem.field() != null ? null : problem.detail();
  }

  public boolean failed() {
    return problem != null;
  }

  void set(String field, @Nullable Object value) {
    values.put(field, value == null ? "" : value.toString());
  }

  void clear() {
    values.clear();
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
      problem = refused.document();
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

  /** Reads a date-and-time input as the API takes it. */
  @Nullable String time(String field) {
    try {
      return value(field).isEmpty()
          ? null
          : LocalDateTime.parse(value(field)).atZone(zone()).toInstant().toString();
    } catch (DateTimeException malformed) {
      throw Problem.invalid(field, "is not a date and time");
    }
  }
}
