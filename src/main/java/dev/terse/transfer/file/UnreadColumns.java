package dev.terse.transfer.file;

import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.util.StringUtils;

/** Watches the columns that are not read, for one that would change what the links do. */
final class UnreadColumns {
  private static final String RESTRICTS =
      "The column %s looks like a restriction, but is not understood, so links arrive without it."
          + " The first is on line %s. If Terse has such a setting, map it with an option such as"
          + " column.expiresAt, column.password, column.disabled or column.enabled.";
  private static final String UTM =
      "UTM columns are added to the destinations only if they are mapped, such as with"
          + " column.%s=%s.";
  private static final int MAX_WATCHED = 500;
  private static final int SAMPLED = 50;
  private static final Pattern RESTRICTION =
      Pattern.compile(
          "passw|passphrase|passcode|secret|expir|valid|until|deadline|disab|deactiv|inactiv|suspend|paus|banned|block|lock|privat|protect|restrict|limit|delet|archiv|cloak|rewrite|rules|variants|hidden|kennwort|ablauf|gültig|gesperrt|mot"
              + " de passe|contraseña|caduc|\\b(max|ends?|starts?|pin|ttl|ios|android|geo|state|status|auth)\\b");

  /** In these columns, it is a no that restricts. */
  private static final Pattern PERMISSION =
      Pattern.compile("\\b(active|aktiv|actif|enabled|public|visible|live|published)\\b");

  private static final Pattern CODE =
      Pattern.compile(
          "(?:(?:https?://)?[^/\\s]{1,40}/|/)?[\\p{L}\\d_~-]{1,64}(?:/[\\p{L}\\d_~-]{1,64}){0,3}/?");
  private static final Pattern EMPTY = Pattern.compile("(?i)|null|\\\\N|\\[]|\\{}");
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[\\d/.-]*");

  private final ColumnMap header;
  private final List<Watched> columns = new ArrayList<>();

  private static final class Watched {
    final int at;
    final boolean restricts;
    final boolean permits;
    final Set<String> codes = new HashSet<>();
    boolean unlikeCodes;
    long firstRestricted;

    Watched(int at, String name) {
      this.at = at;
      String words = name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[_.-]", " ").toLowerCase(Locale.ROOT);
      restricts = RESTRICTION.matcher(words).find();
      permits = PERMISSION.matcher(words).find();
    }
  }

  UnreadColumns(ColumnMap header) {
    this.header = header;
    header.unused().stream()
        .filter(at -> !header.layout().ignores(header.nameAt(at)))
        .limit(MAX_WATCHED)
        .forEach(at -> columns.add(new Watched(at, header.nameAt(at))));
  }

  void note(Row row, boolean getsNewCode) {
    for (Watched column : columns) {
      boolean sampled = getsNewCode && !column.unlikeCodes && column.codes.size() < SAMPLED;
      boolean watched = column.firstRestricted == 0 && (column.restricts || column.permits);
      String cell =
          (sampled || watched) && column.at < row.source().size()
              ? Row.trim(row.source().get(column.at).toString())
              : "";
      if (EMPTY.matcher(cell).matches()) {
        continue;
      }
      if (watched
          && (column.permits ? !Cells.isFlag(cell) || Cells.isNo(cell) : !Cells.isNo(cell))) {
        column.firstRestricted = row.line();
      }
      if (sampled) {
        column.unlikeCodes =
            !CODE.matcher(cell).matches() || Cells.isFlag(cell) || !column.codes.add(cell);
      }
    }
  }

  /** The warning that goes before all others. */
  Optional<String> codes() {
    List<String> names =
        columns.stream()
            .filter(
                column ->
                    !column.unlikeCodes
                        && !column.restricts
                        && !isUtm(column.at)
                        && !column.codes.stream().allMatch(NUMBER_OR_DATE.asMatchPredicate()))
            .map(column -> header.nameAt(column.at))
            .limit(5)
            .toList();
    String warning =
        "Rows get new random codes, but the column %s looks like codes or short URLs. To keep them,"
            + " set column.alias=%s.";
    return names.stream()
        .findFirst()
        .map(first -> warning.formatted(String.join(" or ", names), first));
  }

  /** One warning for each restriction, and then one list of the other columns. */
  List<String> others(boolean dryRun) {
    List<String> warnings = new ArrayList<>();
    columns.stream()
        .filter(column -> column.firstRestricted > 0)
        .limit(20)
        .forEach(
            column ->
                warnings.add(
                    RESTRICTS.formatted(header.nameAt(column.at), column.firstRestricted)));
    if (header.layout() == Layout.SPREADSHEET) {
      header.unused().stream()
          .filter(this::isUtm)
          .findFirst()
          .map(header::nameAt)
          .ifPresent(
              name ->
                  warnings.add(UTM.formatted(Column.normalise(name).replace("utm", "utm_"), name)));
    }
    String rest =
        header.unused().stream()
            .limit(MAX_WATCHED)
            .map(header::nameAt)
            .collect(Collectors.joining(", "));
    if (!rest.isEmpty()) {
      warnings.add(
          StringUtils.truncate(
              (dryRun ? "These columns are not read: " : "These columns were not imported: ")
                  + rest
                  + ".",
              500));
    }
    return warnings;
  }

  private boolean isUtm(int at) {
    return Column.UTM.stream()
        .anyMatch(
            column -> Column.normalise(column.name()).equals(Column.normalise(header.nameAt(at))));
  }
}
