package dev.terse.web.links;

import dev.terse.host.DestinationPolicy;
import dev.terse.link.settings.Condition;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Rule;
import dev.terse.link.settings.Setting;
import dev.terse.link.settings.Variant;
import dev.terse.link.settings.Visitor;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.Digest;
import dev.terse.web.page.Form;
import dev.terse.web.page.RuleText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Reads the forms for a link's rules and its split test. It checks each field itself, so that an
 * error can stand beside that field.
 */
@Component
record RoutingForms(DestinationPolicy destinations) {
  /** What a form sends back to show which rules or which split it was made from. */
  static String version(List<?> items) {
    return Long.toString(Digest.small(items.toString()));
  }

  /** Adds the form's rule, or moves or removes the one whose button was pressed. */
  LinkPatch rules(Form form, LinkSettings old) {
    List<Rule> rules = new ArrayList<>(unchanged(form, old.rules()));
    Integer up = position(form, "up", 1, rules.size());
    Integer remove = position(form, "remove", 0, rules.size());
    if (up != null) {
      Collections.swap(rules, up, up - 1);
    } else if (remove != null) {
      rules.remove((int) remove);
    } else {
      Condition when =
          new Condition(
              ticked(form, "when.system", Visitor.SYSTEMS),
              ticked(form, "when.device", Visitor.DEVICES),
              codes(form, "when.country", RuleText::countryCode),
              codes(form, "when.language", RuleText::languageCode),
              form.time("when.from"),
              form.time("when.until"));
      rules.add(new Rule(when.checked(), url(form, "ruleUrl")));
    }
    return new LinkPatch().set(Setting.RULES, rules);
  }

  /** Saves the form's rows, or ends the test, with a winner if one was chosen. */
  LinkPatch split(Form form, LinkSettings old) {
    List<Variant> split = unchanged(form, old.split());
    Integer winner = position(form, "winner", 0, split.size());
    if (winner != null) {
      return new LinkPatch().set(Setting.URL, split.get(winner).url()).set(Setting.SPLIT, null);
    } else if (form.optional("end") != null) {
      return new LinkPatch().set(Setting.SPLIT, null);
    }
    List<Variant> rows =
        IntStream.range(0, Variant.MAX_VARIANTS)
            .filter(row -> form.optional("variant" + row) != null)
            .mapToObj(row -> new Variant(url(form, "variant" + row), weight(form, "weight" + row)))
            .toList();
    if (rows.size() == 1 || (rows.isEmpty() && split.isEmpty())) {
      throw Problem.invalid("split", "needs at least two destinations");
    }
    return new LinkPatch().set(Setting.SPLIT, rows);
  }

  private String url(Form form, String field) {
    return destinations.accept(field, Input.required(field, form.optional(field))).href();
  }

  private static int weight(Form form, String field) {
    return Input.between(field, Input.required(field, form.number(field)), 1, Integer.MAX_VALUE);
  }

  /** A new test starts with the link's destination against another, half and half. */
  static void fillSplit(Form form, LinkSettings settings) {
    List<Variant> split =
        settings.split().isEmpty()
            ? List.of(new Variant(settings.url(), 50), new Variant("", 50))
            : settings.split();
    for (int row = 0; row < split.size(); row++) {
      form.set("variant" + row, LinkForm.typed(split.get(row).url(), settings));
      form.set("weight" + row, split.get(row).weight());
    }
  }

  /**
   * Buttons name items by position, so a form that is out of date, or is sent twice, must change
   * nothing.
   */
  private static <T> List<T> unchanged(Form form, List<T> items) {
    if (!form.value("version").equals(version(items))) {
      throw new Problem(
          ProblemType.CONFLICT,
          "The link has changed since this page was loaded. Check it, and try again.");
    }
    return items;
  }

  private static @Nullable Integer position(Form form, String button, int first, int size) {
    Integer position = form.number(button);
    return position == null ? null : Input.between(button, position, first, size - 1);
  }

  private static @Nullable List<String> ticked(Form form, String field, List<String> choices) {
    List<String> ticked =
        choices.stream().filter(choice -> form.optional(field + "." + choice) != null).toList();
    return ticked.isEmpty() ? null : ticked;
  }

  /**
   * Commas separate names, which may have spaces in them. Codes may also be separated by spaces.
   */
  private static @Nullable List<String> codes(
      Form form, String field, Function<String, Optional<String>> byName) {
    return form.optional(field) == null
        ? null
        : Stream.of(form.value(field).split("[,;]", -1))
            .flatMap(
                item ->
                    byName
                        .apply(item.strip())
                        .map(Stream::of)
                        .orElseGet(() -> Stream.of(item.split("\\s+", -1))))
            .filter(code -> !code.isEmpty())
            .toList();
  }
}
