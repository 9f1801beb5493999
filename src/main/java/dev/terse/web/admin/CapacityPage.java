package dev.terse.web.admin;

import static java.util.Objects.requireNonNull;

import dev.terse.shorten.Capacities;
import dev.terse.web.page.Form;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
record CapacityPage(Capacities capacities) {

  /** Success against fill, as SVG points in a box of 100 by 100. */
  record Curve(int attempts, String points) {}

  /** One space of codes, in words. */
  record Line(
      String name,
      String codes,
      String bits,
      String firstCollision,
      String capacity,
      @Nullable String beforeGrowth) {}

  @GetMapping("/app/admin/capacity")
  ModelAndView show(Form form) {
    Capacities.Report here = capacities.ofThisInstance();
    if (!form.touches("alphabet", "length", "attempts", "links")) {
      form.set("alphabet", here.alphabet());
      form.set("length", here.length());
      form.set("attempts", here.attempts());
      return page(here, null);
    }
    return form.submit(() -> page(here, capacities.answer(question(form))), () -> page(here, null));
  }

  private static Capacities.Question question(Form form) {
    return new Capacities.Question(
        form.optional("alphabet"),
        form.number("length"),
        form.number("attempts"),
        null,
        null,
        form.count("links"));
  }

  private ModelAndView page(Capacities.Report here, Capacities.@Nullable Report tried) {
    List<Line> rows =
        new ArrayList<>(
            List.of(row("This instance: " + here.alphabet() + " × " + here.length(), here)));
    SortedSet<Integer> limits = new TreeSet<>(List.of(1, 5, 25, here.attempts()));
    if (tried != null) {
      rows.add(row("Trying: " + tried.alphabet() + " × " + tried.length(), tried));
      limits.add(tried.attempts());
    }
    Capacities.Question uuid =
        new Capacities.Question("01", 122, here.attempts(), null, null, null);
    rows.add(row("UUID v4", capacities.answer(uuid)));
    double fill = requireNonNull(here.fill());
    BigDecimal percent = BigDecimal.valueOf(100 * fill).round(new MathContext(3));
    String shown = percent.stripTrailingZeros().toPlainString() + "%";
    return new ModelAndView("app/capacity", Map.of("here", here, "rows", rows))
        .addObject("tried", tried)
        .addObject("curves", limits.stream().map(this::curve).toList())
        .addObject("fill", fill > 0 && fill < 1e-6 ? "under 0.0001%" : shown);
  }

  private Curve curve(int attempts) {
    StringJoiner points = new StringJoiner(" ");
    for (int step = 0; step <= 400; step++) {
      Capacities.Question question =
          new Capacities.Question(null, 1, attempts, null, step / 400.0, null);
      double success = requireNonNull(capacities.answer(question).successAtFill());
      points.add(String.format(Locale.ROOT, "%.2f,%.2f", step / 4.0, 100 - 100 * success));
    }
    return new Curve(attempts, points.toString());
  }

  private static Line row(String name, Capacities.Report report) {
    return new Line(
        name,
        amount(Double.parseDouble(report.issuable())),
        String.format(Locale.ROOT, "%.1f", report.bits()),
        amount(report.drawsToFirstCollision()),
        amount(Double.parseDouble(report.capacity())),
        report.linksBeforeGrowth() == null || report.length() > 32
            ? null
            : amount(Double.parseDouble(report.linksBeforeGrowth())));
  }

  private static String amount(double value) {
    if (value < 1e13) {
      return String.format(Locale.ENGLISH, "%,.0f", value);
    }
    String[] parts = String.format(Locale.ROOT, "%.2e", value).split("e\\+", 2);
    return parts[0]
        + " × 10"
        + parts[1]
            .chars()
            .mapToObj(digit -> String.valueOf("⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(digit - '0')))
            .collect(Collectors.joining());
  }
}
