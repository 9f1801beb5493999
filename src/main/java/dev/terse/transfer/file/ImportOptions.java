package dev.terse.transfer.file;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.Reading;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a file is to be imported.
 *
 * @param update whether rows change the links that have their codes
 * @param domain where rows go whose own domain is not registered, if the caller said
 * @param owner whose the new links are, if the caller said
 * @param given the parameters as they came, with which the file can be read again
 */
public record ImportOptions(
    Caller caller,
    boolean dryRun,
    boolean update,
    @Nullable Domain domain,
    @Nullable String owner,
    Dates.@Nullable Order dateOrder,
    ZoneId zone,
    Reading reading,
    Map<String, String> given) {
  private static final List<String> NAMES =
      List.of(
          "dryRun",
          "domain",
          "owner",
          "dateOrder",
          "timeZone",
          "encoding",
          "layout",
          "tab",
          "update");

  /** Refuses an unknown parameter, since a misspelt dryRun would import for real. */
  public static ImportOptions of(Caller caller, Map<String, String[]> parameters, Domains domains) {
    Map<String, String> given = new TreeMap<>();
    parameters.forEach(
        (name, values) -> {
          boolean column = name.startsWith(Reading.COLUMN);
          if (!column && !NAMES.contains(name)) {
            throw Problem.invalid(
                name,
                "is not a known parameter; those are "
                    + String.join(", ", NAMES)
                    + " and column.<field>");
          }
          if (column || !values[0].isEmpty()) {
            given.put(name, values[0]);
          }
        });
    String owner = given.containsKey("owner") ? Input.line("owner", given.get("owner"), 100) : null;
    if (owner != null && !owner.equals(caller.owner())) {
      caller.need(Permission.EDIT_ALL, "Importing for another owner");
    }
    return new ImportOptions(
        caller,
        flag(given, "dryRun"),
        flag(given, "update"),
        given.containsKey("domain") ? domains.named(given.get("domain")) : null,
        owner,
        given.containsKey("dateOrder")
            ? Input.choice("dateOrder", given.get("dateOrder"), Dates.Order.class)
            : null,
        Input.zone(given.get("timeZone")),
        Reading.of(given, flag(given, "update")),
        given);
  }

  private static boolean flag(Map<String, String> given, String name) {
    String value = given.getOrDefault(name, "false");
    if (!value.matches("true|false")) {
      throw Problem.invalid(name, "must be true or false");
    }
    return value.equals("true");
  }
}
