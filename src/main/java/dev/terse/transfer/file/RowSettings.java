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
  /**
   * No password is known to give this hash. So enabling a link whose password was lost does not
   * make it public.
   */
  static final String UNKNOWN_PASSWORD = "$2a$10$" + ".".repeat(53);

  private static final Set<String> STOPPED =
      Set.of(
          "disabled inactive deactivated deleted blocked banned expired paused suspended off"
              .split(" ", -1));
  private static final Set<String> LIVE =
      Set.of("active", "enabled", "live", "on", "hidden", "archived");
  private static final List<Column> STATES =
      List.of(Column.DISABLED, Column.DISABLED_AT, Column.ENABLED, Column.STATUS);
  private static final Pattern BREAKS = Pattern.compile("\\p{Cc}+");

  private final ColumnMap header;
  private final Layout layout;
  private final DestinationPolicy destinations;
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

  Read of(Cells cells) {
    Row row = cells.row();
    LinkPatch patch =
        new LinkPatch()
            .set(Setting.FORWARD_QUERY, layout.has(Layout.Trait.FORWARDS_QUERIES))
            .set(Setting.FORWARD_PATH, layout.has(Layout.Trait.FORWARDS_PATHS));
    for (Setting<?> setting : Setting.all()) {
      Object value = cells.value(setting);
      if (value != null) {
        patch.set(setting, value);
      }
    }
    boolean flagged = layout.has(Layout.Trait.PASSWORD_IS_A_FLAG);
    // An admin's export has the hash, which must not hide an edit of the other two columns.
    boolean overruled =
        options.update()
            && !flagged
            && (row.get(Column.PASSWORD) != null
                || Boolean.FALSE.equals(cells.flag(Column.HAS_PASSWORD)));
    String hash =
        passwordHash(overruled ? null : row.get(Column.PASSWORD_HASH), row.get(Column.PASSWORD));
    String password = hash == null && !flagged ? password(row) : null;
    boolean ownerMeant =
        layout == Layout.TERSE
            || options.reading().columns().containsKey(Column.of(Setting.OWNER))
            || (options.update() && layout == Layout.SPREADSHEET);
    String owner =
        (ownerMeant && options.caller().managesAllLinks())
            ? row.get(Column.of(Setting.OWNER))
            : null;
    patch
        .set(Setting.URL, url(row))
        .set(Setting.PASSWORD, password)
        .set(Setting.TITLE, title(row.get(Column.TITLE)))
        .set(
            Setting.OWNER,
            requireNonNullElse(
                options.owner(), requireNonNullElse(owner, options.caller().owner())));
    boolean madeBeforePaths =
        layout == Layout.TERSE
            && !header.has(Column.of(Setting.FORWARD_PATH))
            && !header.has(Column.OTHER_CODES);
    LinkSettings settings =
        patch
            .prepare(madeBeforePaths ? destinations.beforePaths() : destinations)
            .apply(LinkSettings.ownedBy(""));
    settings = isStopped(cells) ? settings.with(Setting.DISABLED, true) : settings;

    Boolean marked =
        (hash == null && password == null)
            ? cells.flag(flagged ? Column.PASSWORD : Column.HAS_PASSWORD)
            : null;
    boolean lost = Boolean.TRUE.equals(marked);
    if (lost || hash != null) {
      settings = settings.with(Setting.PASSWORD, lost ? UNKNOWN_PASSWORD : hash);
    }
    boolean givesOwner = owner != null && options.owner() == null;
    Update update =
        new Update(
            settings,
            givesOwner ? Stream.concat(stated.stream(), Stream.of(Setting.OWNER)).toList() : stated,
            cells.flag(Column.DELETED),
            password,
            (hash != null || password != null)
                ? Update.Password.GIVEN
                : lost
                    ? Update.Password.LOST
                    : marked == null ? Update.Password.UNSTATED : Update.Password.NONE);
    if (lost) {
      warn.accept(
          "The file marks links as having a password, but does not hold it. "
              + (options.update() ? "New ones" : "They")
              + " arrive disabled: give each a password, and then enable it.");
    }
    return new Read(lost ? settings.with(Setting.DISABLED, true) : settings, update);
  }

  private @Nullable String url(Row row) {
    String url = row.get(Column.URL);
    if (!header.has(Column.URL)) {
      // The file only updates, so this is never stored. Its scheme has no host, and so no block can
      // refuse it.
      return "tel:0";
    } else if (url != null && BREAKS.matcher(url).find()) {
      // The URL standard would drop these characters, and so join two addresses into one.
      throw Problem.invalid("url", "holds a tab or a line break");
    }
    return url == null ? null : Campaign.addTo(url, name -> row.get(new Column(name)));
  }

  /**
   * A long title is cut and not refused, because the link matters more than the end of its title.
   */
  private @Nullable String title(@Nullable String cell) {
    String title = cell == null ? null : BREAKS.matcher(cell).replaceAll(" ");
    if (title == null || title.codePointCount(0, title.length()) <= Setting.MAX_TITLE) {
      return title;
    }
    warn.accept("Titles of more than 500 characters were cut short.");
    return title.substring(0, title.offsetByCodePoints(0, Setting.MAX_TITLE));
  }

  private static @Nullable String passwordHash(@Nullable String hash, @Nullable String password) {
    return hash == null && password != null && password.matches("\\$2[aby]\\$.{56}")
        ? password
        : hash;
  }

  private static @Nullable String password(Row row) {
    String password = row.get(Column.PASSWORD);
    if (password != null && Cells.isFlag(password)) {
      throw Problem.invalid(
          "password",
          "could be a password or a yes or no; call the column Has password if it is the second");
    }
    return password;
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
