package dev.terse.transfer.file.columns;

import static java.util.Objects.requireNonNullElse;

import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.util.StringUtils;

/** Says at which position of a row each column is. */
public final class ColumnMap {
  /**
   * How SQL tools and people write "no value". In a column of codes it could be somebody's code.
   */
  private static final Pattern NULL = Pattern.compile("(?i:null)|\\\\N");

  private final Layout layout;
  private final Reading reading;
  private final List<String> given;
  private final List<String> names;
  private final Map<Column, Integer> positions = new LinkedHashMap<>();
  private boolean listsRedirects;

  /**
   * A column goes where the caller says, or else by its layout's headers, its usual ones or its
   * weaker ones.
   */
  public ColumnMap(List<String> given, Reading reading) {
    this.given = given.stream().map(Row::trim).toList();
    this.reading = reading;
    names = given.stream().map(Column::normalise).toList();
    layout = requireNonNullElse(reading.layout(), Layout.of(names));
    reading
        .columns()
        .forEach((column, choice) -> positionOf(choice).ifPresent(at -> positions.put(column, at)));
    Column.all().forEach(column -> place(column, layout.headersOf(column)));
    // Beside a "target" column, "address" holds the code. Elsewhere it holds the destination.
    place(Column.CODE, names.contains("target") ? List.of("address") : List.of());
    Column.all().forEach(column -> place(column, column.headers()));
    Column weaker = has(Column.CODE) || has(Column.SHORT_URL) ? Column.SECOND_URL : Column.CODE;
    place(weaker, weaker.weakerHeaders());
    if (layout == Layout.SPREADSHEET) {
      RedirectList.in(names).ifPresent(this::place);
    }
  }

  /** In a list of redirects, a column that is called "code" holds the HTTP status. */
  private void place(RedirectList list) {
    if (!has(Column.URL) || positionOf(Column.URL) == list.from()) {
      move(Column.URL, list.to());
    }
    boolean hasCodes =
        has(Column.SHORT_URL)
            || (has(Column.CODE) && !names.get(positionOf(Column.CODE)).equals("code"));
    listsRedirects =
        positionOf(Column.URL) == list.to() && !hasCodes && move(Column.CODE, list.from());
    if (listsRedirects && names.contains("code")) {
      move(Column.of(Setting.REDIRECT_STATUS), names.indexOf("code"));
    }
  }

  private boolean move(Column column, int at) {
    boolean free = !reading.columns().containsKey(column) && !positions.containsValue(at);
    if (free) {
      positions.put(column, at);
    }
    return free;
  }

  /** See {@link Table#newlyRead}. */
  Set<Column> newlyRead() {
    boolean domainById =
        has(Column.DOMAIN)
            && names.get(positionOf(Column.DOMAIN)).equals(Column.normalise(Column.DOMAIN_ID));
    return listsRedirects ? Set.of(Column.CODE) : domainById ? Set.of(Column.DOMAIN) : Set.of();
  }

  /**
   * The columns of a file with no header. Unless the caller says otherwise, the first is the
   * destination.
   */
  static ColumnMap numbered(int width, Reading reading) {
    ColumnMap map = new ColumnMap(Collections.nCopies(width, ""), reading);
    if (!reading.columns().containsKey(Column.URL)) {
      map.positions.put(Column.URL, 0);
    }
    return map;
  }

  private void place(Column column, List<String> headers) {
    if (!has(column) && !reading.columns().containsKey(column)) {
      headers.stream()
          .map(names::indexOf)
          .filter(at -> at >= 0 && !positions.containsValue(at))
          .findFirst()
          .ifPresent(at -> positions.put(column, at));
    }
  }

  private Optional<Integer> positionOf(String choice) {
    String name = Column.normalise(choice);
    int at =
        choice.isEmpty()
            ? -1
            : choice.matches("\\d{1,5}") && Integer.parseInt(choice) <= given.size()
                ? Integer.parseInt(choice) - 1
                : given.contains(choice) || name.isEmpty()
                    ? given.indexOf(choice)
                    : names.indexOf(name);
    return Optional.of(at).filter(found -> found >= 0);
  }

  public Layout layout() {
    return layout;
  }

  public List<String> headers() {
    return given;
  }

  public boolean has(Column column) {
    return positions.containsKey(column);
  }

  /** Returns -1 for a column that is not read. */
  public int positionOf(Column column) {
    return positions.getOrDefault(column, -1);
  }

  /** A column's header, or its number if it has none. */
  public String nameAt(int at) {
    return given.get(at).isEmpty()
        ? Integer.toString(at + 1)
        : StringUtils.truncate(given.get(at), 100);
  }

  /** The positions of the columns that have a header and are not read. */
  public List<Integer> unused() {
    return IntStream.range(0, given.size())
        .filter(at -> !given.get(at).isEmpty() && !positions.containsValue(at))
        .boxed()
        .toList();
  }

  /**
   * How well these cells serve as a header: 0 if they name no destination, nor a code and something
   * to update.
   */
  public int score() {
    boolean updates =
        reading.update() && (has(Column.CODE) || has(Column.SHORT_URL)) && positions.size() > 1;
    return has(Column.URL) || updates ? positions.size() : 0;
  }

  /** Throws unless each column that is read is certain. */
  public ColumnMap checked(long line) {
    for (Column column : reading.columns().keySet()) {
      String choice = reading.columns().getOrDefault(column, "");
      if (!choice.isEmpty() && !has(column)) {
        throw uncertain(line, column, "The file has no column %s, which %s names.", choice);
      }
    }
    positions.forEach(
        (column, at) -> {
          String name = names.get(at);
          boolean byNumber = reading.columns().getOrDefault(column, "").matches("\\d+");
          if (!byNumber && !name.isEmpty() && names.lastIndexOf(name) != names.indexOf(name)) {
            throw uncertain(
                line,
                column,
                "Two columns are called %s. Remove or rename one, or give its number as %s.",
                name);
          }
        });
    return this;
  }

  /** The message gets a header, and the parameter that would settle the doubt. */
  private UnreadableFile uncertain(long line, Column column, String message, String header) {
    String parameter = Reading.COLUMN + column.field();
    return new UnreadableFile(line, message.formatted(header, parameter))
        .settledBy(parameter)
        .with(this);
  }

  public Row row(long line, List<String> cells, boolean json) {
    List<String> source = cells.stream().map(cell -> layout.unescaped(cell, json)).toList();
    if (cells.stream().skip(given.size()).anyMatch(cell -> !cell.isBlank())) {
      return Row.faulty(
          line,
          source,
          "The row has more cells than the header. Put quotes around a cell that holds the"
              + " separator.");
    }
    Map<Column, String> values = new HashMap<>();
    positions.forEach(
        (column, at) -> {
          String cell = at < cells.size() ? layout.original(column, cells.get(at), json) : "";
          // An export that has lost some columns counts as a spreadsheet, and still has its
          // apostrophes.
          if (layout == Layout.SPREADSHEET
              && !json
              && (reading.update() || column.equals(Column.CODE))
              && cell.matches("(?s)'[=+@-].*")) {
            cell = cell.substring(1);
          }
          boolean none =
              layout != Layout.TERSE
                  && !column.equals(Column.CODE)
                  && cell.length() <= 4
                  && NULL.matcher(cell).matches();
          if (!cell.isEmpty() && !none) {
            values.put(column, cell);
          }
        });
    if (layout != Layout.TERSE
        && values.values().stream().anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
      return Row.faulty(
          line, source, "The row holds bytes that are not text in the file's encoding.");
    }
    try {
      layout.adapt(values);
      if (listsRedirects) {
        RedirectList.adapt(values);
      }
      return new Row(line, values, source, null);
    } catch (Problem refused) {
      return Row.faulty(line, source, refused.document().detail());
    }
  }
}
