package dev.terse.web.page;

import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.servlet.ModelAndView;

/**
 * What was typed into a form, and what is wrong with it. Spring's validation is not used, because
 * the services that the API shares do the checks, and their problems already name the field.
 */
public final class Form {
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, Form> others = new HashMap<>();
  private final ZoneId viewersZone;
  private @Nullable Problem problem;
  private boolean errorShown;

  public Form(ZoneId viewersZone) {
    this.viewersZone = viewersZone;
  }

  public String value(String field) {
    return values.getOrDefault(field, "");
  }

  public @Nullable String optional(String field) {
    return value(field).isBlank() ? null : value(field).strip();
  }

  /** Whether the field was sent, even if it is empty. */
  public boolean has(String field) {
    return values.containsKey(field);
  }

  public void set(String field, @Nullable Object value) {
    values.put(field, value == null ? "" : value.toString());
  }

  /** Shows a stored value. The form sends it back beside what was typed, for {@link #changed}. */
  public void fill(String field, @Nullable Object stored) {
    set(field, stored);
    set("was." + field, stored);
  }

  /** Only a field that the person changed is saved, so that nobody else's edit is undone. */
  public boolean changed(String field) {
    return !value(field).equals(value("was." + field));
  }

  /** Says which of a page's several forms this is. */
  public Form named(String name) {
    set("form", name);
    return this;
  }

  /**
   * One of a page's several forms. It is empty unless it was sent or {@linkplain #prepare
   * prepared}.
   */
  public Form of(String name) {
    return value("form").equals(name)
        ? this
        : others.computeIfAbsent(name, unused -> new Form(zone()));
  }

  /** Fills one of a page's forms, unless it was refused and so keeps what was typed into it. */
  public void prepare(String name, Consumer<Form> filling) {
    if (!of(name).failed()) {
      filling.accept(of(name));
    }
  }

  /** A dialog starts open if its form was refused, or if a browser without a script asks for it. */
  public boolean opens(String dialog) {
    return of(dialog).failed() || value("open").equals(dialog);
  }

  /**
   * Does what the form asks for. If that is refused, shows the form's page again with the cause.
   */
  public ModelAndView submit(Supplier<ModelAndView> action, Supplier<ModelAndView> page) {
    try {
      return action.get();
    } catch (Problem refused) {
      problem = refused;
      ModelAndView again = page.get();
      again.setStatus(HttpStatusCode.valueOf(refused.status() == 401 ? 403 : refused.status()));
      return again;
    }
  }

  public boolean failed() {
    return problem != null;
  }

  /** The field that the error is about, if it is about one. */
  public @Nullable String blamed() {
    return problem == null ? null : problem.document().field();
  }

  public boolean blames(String field) {
    return field.equals(blamed());
  }

  /** Whether any of these fields has a value or an error. */
  public boolean touches(String... fields) {
    return Stream.of(fields).anyMatch(field -> !value(field).isEmpty() || blames(field));
  }

  /** The error to show beside a field. */
  public @Nullable String error(String field) {
    return blames(field) ? error() : null;
  }

  /** The error, whichever field it is about. */
  public @Nullable String error() {
    errorShown = problem != null;
    return problem == null ? null : PlainWords.of(problem.document().detail());
  }

  /** Dialogs and pages ask for this after their fields, so that no error can go unseen. */
  public @Nullable String errorNotShown() {
    return errorShown ? null : error();
  }

  /** A form with times names the zone that it showed them in. */
  public ZoneId zone() {
    return Zones.find(value("timeZone")).orElse(viewersZone);
  }

  public @Nullable Boolean flag(String field) {
    return optional(field) == null ? null : value(field).strip().equals("true");
  }

  public @Nullable Integer number(String field) {
    try {
      return DefaultConversionService.getSharedInstance().convert(optional(field), Integer.class);
    } catch (ConversionException malformed) {
      throw Json.wrongType(field, Integer.class);
    }
  }

  /** Reads a large number, which people type with commas or spaces. */
  public @Nullable Long count(String field) {
    String digits = value(field).strip().replaceAll("[,.' ](?=\\d{3}(\\D|$))", "");
    if (!digits.matches("\\d{0,18}")) {
      throw Json.wrongType(field, Integer.class);
    }
    return digits.isEmpty() ? null : Long.valueOf(digits);
  }

  /** Reads a date-and-time input in the form's zone. */
  public @Nullable Instant time(String field) {
    try {
      return value(field).isEmpty()
          ? null
          : LocalDateTime.parse(value(field)).atZone(zone()).toInstant();
    } catch (DateTimeException malformed) {
      throw Problem.invalid(field, "is not a date and time");
    }
  }
}
