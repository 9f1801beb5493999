package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.code.ShortCode;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one file into entries, once the file has been surveyed. */
final class RowEntries {
  private static final String FUTURE =
      "A date in the future is no creation date, so those links count as made now. If the column"
          + " says when links start or end, map it with an option such as column.startsAt or"
          + " column.expiresAt.";

  private final Domains domains;
  private final ChosenCodes chosen;
  private final Layout layout;
  private final Set<Column> newlyRead;
  private final FileSurvey survey;
  private final ImportOptions options;
  private final RowSettings settings;
  private final Warnings warnings;
  private final Instant now;

  RowEntries(
      Table table, FileSurvey survey, ImportOptions options, Checks checks, Warnings warnings) {
    this.domains = checks.domains();
    this.chosen = checks.chosen();
    this.survey = survey;
    this.options = options;
    this.warnings = warnings;
    this.now = checks.now();
    layout = table.header().layout();
    newlyRead = table.newlyRead();
    settings = new RowSettings(table.header(), checks.destinations(), options, warnings::add);
  }

  /** What rows are checked against. */
  record Checks(Domains domains, DestinationPolicy destinations, ChosenCodes chosen, Instant now) {}

  /** Returns the row's entry, or throws its problem. */
  Entry of(Row row) {
    if (row.fault() != null) {
      throw Problem.invalid(row.fault());
    }
    if (options.update() && layout == Layout.TERSE && !ShortAddress.isConsistent(row)) {
      throw Problem.invalid(
          "code",
          "is not the one in shortUrl; correct it, or empty shortUrl if you mean another link");
    }
    Entry entry = linkOrAlias(row);
    if (row.get(Column.PATHS_LEFT_OUT) != null) {
      warnings.addPathsLeftOut(String.valueOf(entry.draft().code()), row.line());
    }
    return entry;
  }

  private Entry linkOrAlias(Row row) {
    Cells cells = new Cells(row, layout, survey.dates());
    List<ShortAddress> addresses = ShortAddress.of(row, layout);
    String code = codeOf(row, addresses.get(0));
    RowSettings.Read read;
    try {
      read = settings.of(cells, addresses.stream().anyMatch(ShortAddress::hasSlash));
    } catch (Problem refused) {
      boolean mayBeAlias =
          code != null && !Entry.isFallback(code) && "url".equals(refused.document().field());
      ShortCode target =
          mayBeAlias ? AliasRow.targetOf(row, survey.domainOf(addresses.get(0)), domains) : null;
      if (target == null) {
        throw refused;
      }
      return AliasRow.of(entry(cells, addresses, code, settings.withoutUrl(cells), null), target);
    }
    return entry(cells, addresses, code, read, former(row));
  }

  /** Null if earlier releases read the row the same, or rejected it. */
  private @Nullable Entry former(Row row) {
    try {
      return newlyRead.stream().anyMatch(row.cells()::containsKey)
          ? linkOrAlias(row.without(newlyRead))
          : null;
    } catch (Problem rejected) {
      return null;
    }
  }

  private @Nullable String codeOf(Row row, ShortAddress address) {
    String given = address.code();
    if (given == null) {
      return null;
    } else if (!layout.has(Layout.Trait.HAS_ROOT_ROWS) || !(given.isEmpty() || given.equals("*"))) {
      return chosen.imported(given);
    } else if (row.get(Column.URL) == null) {
      throw Problem.invalid(
          "This row is the domain's root, which led nowhere. There is nothing to import.");
    } else if (given.isEmpty()) {
      return Entry.ROOT;
    }
    warnings.add(
        "The row for all other paths says where the domain's unknown codes lead. They redirect with"
            + " 302, and without the visitor's query.");
    return Entry.UNKNOWN_CODES;
  }

  private Entry entry(
      Cells cells,
      List<ShortAddress> addresses,
      @Nullable String code,
      RowSettings.Read read,
      @Nullable Entry former) {
    Row row = cells.row();
    int domainId = survey.domainOf(addresses.get(0));
    boolean anyCase =
        requireNonNullElse(
            cells.flag(Column.IGNORE_CASE),
            code != null && survey.ignoresCase(row, new ShortCode(domainId, code)));
    List<Code> others =
        otherCodes(row, addresses, code == null ? null : new Code(domainId, code, anyCase));
    Draft.Past past = past(cells, read, others);
    boolean reusable = code == null && read.settings().isPlain() && !past.deleted();
    Draft draft =
        new Draft(
            domainId,
            code,
            anyCase ? Draft.Style.ANY_CASE : Draft.Style.USUAL,
            reusable,
            read.settings(),
            options.caller(),
            createdAt(cells),
            past);
    return Entry.ofLink(row.line(), draft, read.update(), cells.expiryAsWritten(), former);
  }

  /** An export comes back as it was, even if its server's clock was ahead. */
  private Instant createdAt(Cells cells) {
    Instant stated = requireNonNullElse(cells.time(Column.CREATED_AT), now);
    if (stated.isAfter(now) && layout != Layout.TERSE) {
      warnings.add(FUTURE);
      return now;
    }
    return stated;
  }

  private Draft.Past past(Cells cells, RowSettings.Read read, List<Code> otherCodes) {
    long clicks = requireNonNullElse(cells.count(Column.CLICKS), 0L);
    boolean limited = read.settings().maxVisits() != null;
    Long stated = limited || layout == Layout.TERSE ? cells.count(Column.VISITS_SPENT) : null;
    long spent = requireNonNullElse(stated, limited ? clicks : 0);
    long bots = requireNonNullElse(cells.count(Column.BOT_CLICKS), 0L);
    boolean deleted = Boolean.TRUE.equals(read.update().deleted());
    return new Draft.Past(
        deleted,
        (int) Math.min(spent, Integer.MAX_VALUE),
        clicks,
        bots,
        cells.time(Column.LAST_CLICKED_AT),
        otherCodes);
  }

  private List<Code> otherCodes(Row row, List<ShortAddress> addresses, @Nullable Code first) {
    List<ExportedCode> listed = ExportedCode.of(row);
    if (listed.isEmpty() && addresses.size() == 1) {
      return List.of();
    }
    Set<ShortCode.Key> own = new HashSet<>(Input.required("code", first).keys());
    List<Code> codes = new ArrayList<>();
    // Two addresses become one code if their domains are merged.
    addresses.stream()
        .skip(1)
        .map(address -> code(address, false))
        .filter(code -> own.addAll(code.keys()))
        .forEach(codes::add);
    Function<ExportedCode, Code> distinct =
        other -> {
          Code added = code(other.address(), requireNonNullElse(other.ignoreCase(), true));
          if (!added.keys().stream().allMatch(own::add)) {
            throw Problem.invalid("code", "is given twice");
          }
          return added;
        };
    codes.addAll(ExportedCode.each(listed, distinct));
    return ExportedCode.each(codes, code -> code);
  }

  private Code code(ShortAddress address, boolean anyCase) {
    return new Code(survey.domainOf(address), chosen.imported(address.code()), anyCase);
  }
}
