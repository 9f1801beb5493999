package dev.terse.transfer.file.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.destination.Percent;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.HeaderRow;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.Tabs;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.springframework.util.StringUtils;

/**
 * One sheet of an .xlsx file: the one that the caller names, or else the first that holds links.
 */
public final class Workbook implements Table {
  /** Blank rows take no room in the file, so only as many count as Excel has. */
  private static final long EXCEL_ROWS = 1 << 20;

  private final Archive archive;
  private final Reading reading;
  private final WorkbookIndex index;
  private final Hyperlinks hyperlinks = new Hyperlinks();
  private final Tabs tabs;
  private final String part;
  private final HeaderRow heading;
  private final boolean knownByHyperlinks;

  /** A line whose destination shows one URL and leads to another, or 0. */
  private long misleading;

  public Workbook(IOSupplier<InputStream> file, Reading reading) throws IOException {
    this.reading = reading;
    archive = new Archive(file);
    index = new WorkbookIndex(archive);
    SheetStart start =
        bestOf(reading.tab() == null ? index.parts() : List.of(partOf(reading.tab())));
    tabs = new Tabs(index.names().get(start.position), index.names());
    part = index.parts().get(start.position);
    knownByHyperlinks = start.isKnownByHyperlinks();
    try {
      heading = start.heading();
    } catch (UnreadableFile uncertain) {
      throw uncertain.with(tabs);
    }
    Optional<String> targets = index.hyperlinksOf(part);
    if (targets.isPresent()) {
      archive.eachPart(targets.get()::equals, (name, xml) -> hyperlinks.readTargets(xml));
      archive.eachPart(
          part::equals, (name, xml) -> hyperlinks.readCells(xml, header().positionOf(Column.URL)));
    }
  }

  /** A number counts the tabs if there are that many. Otherwise it is a name, such as 2030. */
  private String partOf(String tab) {
    List<String> names = index.names();
    int position =
        tab.matches("[1-9]\\d{0,3}") && Integer.parseInt(tab) <= names.size()
            ? Integer.parseInt(tab) - 1
            : IntStream.range(0, names.size())
                .filter(at -> names.get(at).strip().equalsIgnoreCase(tab))
                .findFirst()
                .orElse(-1);
    if (position < 0) {
      String known = StringUtils.truncate(String.join(", ", names), 500);
      throw new UnreadableFile(
              0, "The workbook has no tab %s. Its tabs are: %s.".formatted(tab, known))
          .settledBy("tab")
          .with(new Tabs(null, names));
    }
    return index.parts().get(position);
  }

  /** The sheets come in the archive's order, and only the best so far is kept. */
  private SheetStart bestOf(List<String> wanted) throws IOException {
    List<String> parts = index.parts();
    NavigableSet<SheetStart> best = new TreeSet<>(SheetStart.BY_MERIT);
    archive.eachPart(
        wanted::contains,
        (name, xml) -> {
          List<HeaderRow.Candidate> rows = SheetStart.firstRows(index.open(xml));
          if (index.hyperlinksOf(name).isPresent()) {
            Hyperlinks.mark(xml, rows);
          }
          best.add(new SheetStart(parts.indexOf(name), rows, reading));
          best.headSet(best.last()).clear();
        });
    if (best.isEmpty()) {
      throw Archive.unreadable();
    }
    return best.last();
  }

  @Override
  public ColumnMap header() {
    return heading.header();
  }

  @Override
  public long headerLine() {
    return heading.line();
  }

  @Override
  public Tabs tabs() {
    return tabs;
  }

  /**
   * Earlier releases took the first hyperlink's row for the header, and so knew no other column.
   */
  @Override
  public Set<Column> newlyRead() {
    return knownByHyperlinks
        ? Column.all().stream()
            .filter(column -> header().has(column) && !column.equals(Column.URL))
            .filter(column -> !reading.columns().containsKey(column))
            .collect(Collectors.toSet())
        : Table.super.newlyRead();
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    readWhole(rows, (cells, line) -> {});
  }

  @Override
  public void readWhole(Consumer<Row> rows, ObjLongConsumer<List<?>> others) throws IOException {
    archive.eachPart(
        part::equals,
        (name, xml) -> {
          Sheet sheet = index.open(xml);
          long next = 1;
          for (Sheet.Line line = sheet.next(); line != null; line = sheet.next()) {
            for (; next < Math.min(line.number(), EXCEL_ROWS); next++) {
              others.accept(List.of(), next);
            }
            next++;
            if (line.number() > heading.line()) {
              rows.accept(row(line));
            } else {
              others.accept(source(line), line.number());
            }
          }
        });
  }

  private List<Object> source(Sheet.Line line) {
    return line.cells().stream()
        .map(
            cell ->
                cell.value() instanceof String text
                    ? header().layout().unescaped(text, false)
                    : cell.value())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /**
   * A destination's cell counts by where a click on it leads, and not by the text that it shows.
   */
  private Row row(Sheet.Line line) {
    List<String> cells = new ArrayList<>(line.texts());
    List<Object> source = source(line);
    int code = header().positionOf(Column.CODE);
    if (code >= 0
        && code < source.size()
        && !(source.get(code) instanceof String || source.get(code) instanceof Number)) {
      return Row.faulty(
          line.number(),
          source,
          "The spreadsheet has turned the code into a date or a time. Format the cell as text, and"
              + " type it again.");
    }
    int at = header().positionOf(Column.URL);
    Sheet.Cell cell = at >= 0 && at < cells.size() ? line.cells().get(at) : Sheet.Cell.EMPTY;
    String target =
        cell.text().isEmpty() || cell.target() != null
            ? cell.target()
            : hyperlinks.inRow(line.number());
    boolean showsUrl = Row.trim(cell.text()).matches("(?is)https?://.*");
    if (target == null && !showsUrl && cell.hasHyperlinkFormula()) {
      return Row.faulty(
          line.number(),
          source,
          "The destination is a HYPERLINK formula whose address is worked out. Put the address"
              + " itself in the cell.");
    } else if (target != null && !spelling(target).equals(spelling(cell.text()))) {
      boolean showsAddress = Row.trim(cell.text()).matches("[^\\s.]+\\.\\S+");
      misleading = (showsAddress && misleading == 0) ? line.number() : misleading;
      cells.set(at, target);
      source.set(at, target);
    }
    Row row = header().row(line.number(), cells, false);
    return new Row(row.line(), row.cells(), source, row.fault());
  }

  /** Excel adds a scheme and a slash to an address that is typed, and neither makes it another. */
  private static String spelling(String url) {
    return Percent.decode(Row.trim(url)).replaceAll("^http://|/$", "");
  }

  @Override
  public Charset encoding() {
    return UTF_8;
  }

  @Override
  public List<String> remarks() {
    return Stream.of(
            tabs.all().size() > 1 && reading.tab() == null
                ? "Of %d tabs, only “%s” was read. Set tab to read another."
                    .formatted(tabs.all().size(), tabs.read())
                : "",
            heading.remark().orElse(""),
            misleading > 0
                ? "Some cells show one address and link to another, first on line "
                    + misleading
                    + ". The address that they link to was read."
                : "",
            hyperlinks.isIncomplete()
                ? "The sheet has over 24 MiB of hyperlinks. For the later ones, the text that the"
                    + " cell shows was read."
                : "")
        .filter(remark -> !remark.isEmpty())
        .toList();
  }
}
