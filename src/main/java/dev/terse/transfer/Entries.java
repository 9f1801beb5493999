package dev.terse.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Permission;
import dev.terse.cell.ThisCell;
import dev.terse.domain.Destinations;
import dev.terse.http.Input;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.layout.Cells;
import dev.terse.layout.Column;
import dev.terse.layout.Layout;
import dev.terse.layout.Row;
import dev.terse.link.Draft;
import dev.terse.link.LinkPatch;
import dev.terse.link.Options;
import dev.terse.link.Passwords;
import dev.terse.link.Spelling;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a row as a request for a link would be checked. */
final class Entries {
  /** Only bcrypt, and no cost at which one visit would take seconds. */
  private static final Pattern HASH =
      Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-2])\\$[./A-Za-z0-9]{53}");

  private static final Set<String> STOPPED =
      Set.of(
          "disabled",
          "inactive",
          "deactivated",
          "deleted",
          "blocked",
          "banned",
          "expired",
          "paused",
          "suspended",
          "off");
  private static final Set<String> LIVE =
      Set.of("active", "enabled", "live", "on", "hidden", "archived");
  private static final Pattern BREAKS = Pattern.compile("\\p{Cc}+");

  private final Destinations destinations;
  private final ThisCell thisCell;
  private final ImportOptions options;
  private final Survey survey;
  private final Layout layout;
  private final Instant now;
  private final Consumer<String> remark;
  private @Nullable String unknownPassword;

  Entries(
      Destinations destinations,
      ThisCell thisCell,
      ImportOptions options,
      Survey survey,
      Layout layout,
      Instant now,
      Consumer<String> remark) {
    this.destinations = destinations;
    this.thisCell = thisCell;
    this.options = options;
    this.survey = survey;
    this.layout = layout;
    this.now = now.truncatedTo(ChronoUnit.MICROS);
    this.remark = remark;
  }

  /** Throws a problem if the row is bad. A row with two addresses has its clicks on the first. */
  List<Entry> of(Row row) {
    if (row.fault() != null) {
      throw new Problem(ProblemType.INVALID_REQUEST, row.fault());
    }
    Cells cells = new Cells(row, layout, survey.dates());
    String url = url(row.get(Column.URL));
    String hash = passwordHash(cells);
    boolean passwordLost = hash == null && marksPassword(cells);
    Options linkOptions = linkOptions(cells, passwordLost ? unknownPassword() : hash);
    Instant createdAt = requireNonNullElse(cells.time(Column.CREATED_AT), now);
    long clicks = requireNonNullElse(cells.count(Column.CLICKS), 0L);
    long bots = requireNonNullElse(cells.count(Column.BOT_CLICKS), 0L);
    long spent =
        requireNonNullElse(
            cells.count(Column.VISITS_SPENT), linkOptions.maxVisits() == null ? 0 : clicks);
    boolean disabled = passwordLost || isStopped(cells);
    boolean deleted = requireNonNullElse(cells.flag(Column.DELETED), false);
    boolean ignoreCase =
        requireNonNullElse(
            cells.flag(Column.IGNORE_CASE),
            layout == Layout.SPREADSHEET && row.get(Column.CODE) != null);
    String owner = owner(row);
    List<Entry> entries = new ArrayList<>();
    for (ShortAddress address : ShortAddress.of(row, layout)) {
      String code = address.code() == null ? null : Spelling.imported(address.code());
      if (code != null) {
        thisCell.requireOwn("code", code);
      }
      boolean reusable = code == null && linkOptions.equals(Options.NONE) && !disabled && !deleted;
      Draft draft =
          new Draft(
              survey.domainOf(address),
              url,
              code,
              false,
              reusable,
              linkOptions,
              owner,
              options.caller().name(),
              createdAt);
      boolean first = entries.isEmpty();
      entries.add(
          new Entry(
              row.line(),
              draft,
              ignoreCase,
              disabled,
              deleted,
              (int) Math.min(spent, Integer.MAX_VALUE),
              first ? clicks : 0,
              first ? bots : 0));
    }
    return entries;
  }

  private String url(@Nullable String cell) {
    if (cell != null && BREAKS.matcher(cell).find()) {
      // The URL standard would drop these, and so join two addresses into one.
      throw Problem.invalid("url", "holds a tab or a line break");
    }
    return destinations.accept("url", cell).href();
  }

  private Options linkOptions(Cells cells, @Nullable String hash) {
    Long limit = cells.count(Column.MAX_VISITS);
    Long status = cells.count(Column.REDIRECT_STATUS);
    return Options.of(
        new LinkPatch(
            null,
            title(cells.row().get(Column.TITLE)),
            cells.tags(),
            Objects.toString(cells.time(Column.STARTS_AT), null),
            Objects.toString(cells.time(Column.EXPIRES_AT), null),
            limit == null ? null : (int) Math.min(limit, Integer.MAX_VALUE),
            null,
            status == null ? null : (int) Math.min(status, 999),
            requireNonNullElse(cells.flag(Column.FORWARD_QUERY), layout.forwardsQueries()),
            null,
            null),
        hash);
  }

  /** A printed link is worth more than the end of its title. */
  private @Nullable String title(@Nullable String cell) {
    String title = cell == null ? null : BREAKS.matcher(cell).replaceAll(" ");
    if (title == null || title.codePointCount(0, title.length()) <= Options.MAX_TITLE) {
      return title;
    }
    remark.accept("Titles of more than 500 characters were cut short.");
    return title.substring(0, title.offsetByCodePoints(0, Options.MAX_TITLE));
  }

  private @Nullable String passwordHash(Cells cells) {
    String hash = cells.row().get(Column.PASSWORD_HASH);
    String password = cells.row().get(Column.PASSWORD);
    if (hash == null && password != null && password.matches("\\$2[aby]\\$.{56}")) {
      hash = password;
    }
    if (hash != null && !HASH.matcher(hash).matches()) {
      throw Problem.invalid("passwordHash", "is not a bcrypt hash with a cost of at most 12");
    }
    if (hash != null || password == null || layout == Layout.KUTT) {
      return hash;
    }
    if (Cells.isFlag(password)) {
      throw Problem.invalid(
          "password",
          "could be a password or a yes or no; call the column Has password if it is the second");
    }
    return Passwords.hash(password);
  }

  /** Whether the row says that the link has a password. Kutt's field of that name is a flag. */
  private boolean marksPassword(Cells cells) {
    return requireNonNullElse(
        cells.flag(layout == Layout.KUTT ? Column.PASSWORD : Column.HAS_PASSWORD), false);
  }

  /** A password that nobody knows, so that enabling the link does not make it public. */
  private String unknownPassword() {
    if (unknownPassword == null) {
      remark.accept(
          "The file marks links as having a password, but does not hold it. They are imported"
              + " disabled: give each a password, and then enable it.");
      unknownPassword = requireNonNull(Passwords.hash(UUID.randomUUID().toString()));
    }
    return unknownPassword;
  }

  private static boolean isStopped(Cells cells) {
    String status =
        requireNonNullElse(cells.row().get(Column.STATUS), "active").toLowerCase(Locale.ROOT);
    if (!STOPPED.contains(status) && !LIVE.contains(status)) {
      throw Problem.invalid(
          "status", "is neither active nor disabled; rename the column if it means something else");
    }
    return STOPPED.contains(status) || requireNonNullElse(cells.flag(Column.DISABLED), false);
  }

  private String owner(Row row) {
    String own =
        layout == Layout.TERSE && options.caller().can(Permission.ADMIN)
            ? row.get(Column.OWNER)
            : null;
    return options.owner() != null
        ? options.owner()
        : own != null ? Input.line("owner", own, 100) : options.caller().owner();
  }
}
