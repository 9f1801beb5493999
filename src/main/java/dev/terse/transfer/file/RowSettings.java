package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.destination.Campaign;
import dev.terse.host.DestinationPolicy;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a link's settings from a row, with the checks that a request gets. */
final class RowSettings {

  private static final Set<String> STOPPED =
      Set.of(
          "disabled inactive deactivated deleted blocked banned expired paused suspended off"
              .split(" ", -1));
  private static final Set<String> LIVE =
      Set.of("active", "enabled", "live", "on", "hidden", "archived");
  private static final List<Column> STATES =
      List.of(Column.DISABLED, Column.DISABLED_AT, Column.ENABLED, Column.STATUS);
  private static final Pattern BREAKS = Pattern.compile("\\p{Cc}+");

  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z\\d+.-]*+:");

  /** A path, or the name of a file, which would otherwise pass for a host. */
  private static final Pattern PATH =
      Pattern.compile("(?i)\\.{0,2}/|[^/:?#]+\\.(s?html?|php|aspx?|jsp|pdf)($|[/?#])");

  private final ColumnMap header;
  private final Layout layout;
  private final DestinationPolicy destinations;
  private final boolean madeBeforePaths;
  private final ImportOptions options;
  private final Consumer<String> warn;

  /**
   * The settings that the file has a column for, apart from the password and the owner, which an
   * empty cell never resets.
   */
  private final List<Setting<?>> stated;

  /** The settings of a new link, and what an update would do to an existing one. */
  record Read(LinkSettings settings, Update update) {}

  RowSettings(
      ColumnMap header,
      DestinationPolicy destinations,
      ImportOptions options,
      Consumer<String> warn) {
    this.header = header;
    this.layout = header.layout();
    madeBeforePaths =
        layout == Layout.TERSE
            && !header.has(Column.of(Setting.FORWARD_PATH))
            && !header.has(Column.OTHER_CODES);
    this.destinations = destinations;
    this.options = options;
    this.warn = warn;
    stated =
        Setting.all().stream()
            .filter(setting -> setting != Setting.PASSWORD && setting != Setting.OWNER)
            .filter(
                setting ->
                    setting == Setting.DISABLED
                        ? STATES.stream().anyMatch(header::has)
                        : header.has(Column.of(setting)))
            .toList();
  }

  Read of(Cells cells, boolean codeHasSlash) {
    LinkPatch patch = cellValues(cells);
    // A file with no destinations can only update, so its rows have no URL.
    return checked(
        cells,
        header.has(Column.URL) ? patch.set(Setting.URL, url(cells.row())) : patch,
        codeHasSlash);
  }

  Read withoutUrl(Cells cells) {
    return checked(cells, cellValues(cells), true);
  }

  private Read checked(Cells cells, LinkPatch patch, boolean codeHasSlash) {
    RowPassword password = RowPassword.of(cells, options.update());
    String owner = statedOwner(cells.row());
    patch
        .set(Setting.PASSWORD, password.typed())
        .set(
            Setting.OWNER,
            requireNonNullElse(
                owner, requireNonNullElse(options.owner(), options.caller().owner())));
    DestinationPolicy policy =
        madeBeforePaths && !codeHasSlash ? destinations.beforePaths() : destinations;
    LinkSettings settings = patch.check(policy).applyTo(LinkSettings.ownedBy(""));
    settings = isStopped(cells) ? settings.with(Setting.DISABLED, true) : settings;
    settings =
        password.hash() == null ? settings : settings.with(Setting.PASSWORD, password.hash());
    List<Setting<?>> inRow =
        owner == null ? stated : Stream.concat(stated.stream(), Stream.of(Setting.OWNER)).toList();
    Update update = new Update(settings, inRow, cells.flag(Column.DELETED), password);
    return new Read(password.isLost() ? disabledForLostPassword(settings) : settings, update);
  }

  /** The settings apart from the URL, as the cells and the layout's defaults give them. */
  private LinkPatch cellValues(Cells cells) {
    LinkPatch patch =
        new LinkPatch()
            .set(Setting.FORWARD_QUERY, layout.has(Layout.Trait.FORWARDS_QUERIES))
            .set(Setting.FORWARD_PATH, layout.has(Layout.Trait.FORWARDS_PATHS));
    for (Setting<?> setting : Setting.all()) {
      Object value = setting == Setting.URL ? null : cells.value(setting);
      if (value != null) {
        patch.set(setting, value);
      }
    }

    return patch.set(Setting.TITLE, title(cells.row().get(Column.TITLE)));
  }

  /**
   * Another product's owners are not Terse's, so the column counts only where it is plainly meant.
   */
  private @Nullable String statedOwner(Row row) {
    Column column = Column.of(Setting.OWNER);
    boolean meant =
        layout == Layout.TERSE
            || options.reading().columns().containsKey(column)
            || (options.update() && layout == Layout.SPREADSHEET);
    return meant && options.owner() == null && options.caller().managesAllLinks()
        ? row.get(column)
        : null;
  }

  private LinkSettings disabledForLostPassword(LinkSettings settings) {
    warn.accept(
        "The file marks links as having a password, but does not hold it. "
            + (options.update() ? "New ones" : "They")
            + " arrive disabled: give each a password, and then enable it.");
    return settings.with(Setting.DISABLED, true);
  }

  private @Nullable String url(Row row) {
    String url = row.get(Column.URL);
    if (url != null && BREAKS.matcher(url).find()) {
      // The URL standard would drop these characters, and so join two addresses into one.
      throw Problem.invalid("url", "holds a tab or a line break");
    } else if (url != null && isPath(url)) {
      throw Problem.invalid("url", "is a relative path on the same site; write its whole URL");
    }
    return url == null ? null : Campaign.addTo(url, name -> row.get(new Column(name)));
  }

  private boolean isPath(String url) {
    return !SCHEME.matcher(url).lookingAt()
        && (layout.has(Layout.Trait.NEEDS_SCHEME) || PATH.matcher(url).lookingAt());
  }

  /**
   * A long title is cut and not refused, because the link matters more than the end of its title.
   */
  private @Nullable String title(@Nullable String cell) {
    if (cell == null) {
      return null;
    }
    String title = Setting.tidiedTitle(cell);
    if (cell.codePointCount(0, cell.length()) > Setting.MAX_TITLE) {
      warn.accept("Titles of more than 500 characters were cut short.");
    }
    return title;
  }

  private static boolean isStopped(Cells cells) {
    String status =
        requireNonNullElse(cells.row().get(Column.STATUS), "active").toLowerCase(Locale.ROOT);
    if (!STOPPED.contains(status) && !LIVE.contains(status)) {
      throw Problem.invalid(
          "status", "is neither active nor disabled; rename the column if it means something else");
    }
    return STOPPED.contains(status)
        || cells.time(Column.DISABLED_AT) != null
        || Boolean.FALSE.equals(cells.flag(Column.ENABLED));
  }
}
