package dev.terse.web;

import static java.util.Objects.requireNonNullElse;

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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the forms for a link's rules and its split test. */
final class RoutingForms {
  private RoutingForms() {}

  /** What a form sends back to show which rules or which split it was made from. */
  static String version(List<?> items) {
    return Long.toString(Digest.small(items.toString()));
  }

  /** Adds the form's rule, or moves or removes the one whose button was pressed. */
  static LinkPatch rules(Form form, LinkSettings old) {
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
              words(form, "when.country"),
              words(form, "when.language"),
              form.time("when.from"),
              form.time("when.until"));
      rules.add(new Rule(when.checked(), Input.required("ruleUrl", form.optional("ruleUrl"))));
    }
    return new LinkPatch().set(Setting.RULES, rules);
  }

  /** Saves the form's rows, or ends the test, with a winner if one was chosen. */
  static LinkPatch split(Form form, LinkSettings old) {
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
            .mapToObj(
                row ->
                    new Variant(
                        form.value("variant" + row).strip(),
                        requireNonNullElse(form.number("weight" + row), 0)))
            .toList();
    if (rows.isEmpty() && split.isEmpty()) {
      throw Problem.invalid("split", "needs at least two destinations");
    }
    return new LinkPatch().set(Setting.SPLIT, rows);
  }

  /** A new test starts with the link's destination against another, half and half. */
  static void fillSplit(Form form, LinkSettings settings) {
    List<Variant> split =
        settings.split().isEmpty()
            ? List.of(new Variant(settings.url(), 50), new Variant("", 50))
            : settings.split();
    for (int row = 0; row < split.size(); row++) {
      form.set("variant" + row, split.get(row).url());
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

  private static @Nullable List<String> words(Form form, String field) {
    return form.optional(field) == null
        ? null
        : Stream.of(form.value(field).split("[,;\\s]+", -1))
            .filter(word -> !word.isEmpty())
            .toList();
  }
}
