package dev.terse.web.page;

import static java.util.Objects.requireNonNull;

import dev.terse.link.search.LinkQuery;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Puts the filter in an address into words. */
public final class FilterText {
  private static final Map<String, String> LABELS =
      Map.of(
          "q", "Search",
          "tag", "Tag",
          "domain", "Domain",
          "owner", "Owner",
          "externalId", "External ID",
          "state", "State",
          "createdFrom", "Made from",
          "createdTo", "Made up to",
          "deleted", "Deleted");

  /** One part of a filter, with the address that no longer has it. */
  public record Chip(String field, String label, String value, Address removed) {}

  private FilterText() {}

  static List<Chip> chips(Address view) {
    return view.parameters().stream()
        .filter(part -> LABELS.containsKey(part.getKey()) && !part.getValue().isEmpty())
        .map(
            part ->
                new Chip(
                    part.getKey(),
                    requireNonNull(LABELS.get(part.getKey())),
                    valueOf(part.getKey(), part.getValue()),
                    view.keeping(other -> !other.equals(part))))
        .toList();
  }

  static String describe(LinkQuery filter) {
    StringJoiner words = new StringJoiner(", ").setEmptyValue("All links");
    chips(Address.of("").withAll(filter))
        .forEach(chip -> words.add(chip.label() + ": " + chip.value()));
    return words.toString();
  }

  private static String valueOf(String field, String value) {
    return switch (field) {
      case "domain" -> Words.host(value);
      case "state" -> Words.label(value);
      case "deleted" -> value.equals("true") ? "Yes" : "No";
      case "createdFrom", "createdTo" -> date(value);
      default -> value;
    };
  }

  private static String date(String value) {
    try {
      return Words.DATE.format(LocalDate.parse(value));
    } catch (DateTimeException notADate) {
      // An address may give a time, as the API takes it.
      return value;
    }
  }
}
