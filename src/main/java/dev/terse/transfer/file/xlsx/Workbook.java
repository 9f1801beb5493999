package dev.terse.transfer.file.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.destination.Percent;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.HeaderRow;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.springframework.util.StringUtils;

/**
 * The first sheet of an .xlsx file that holds links.
 *
 * <p>Libraries for the format allocate whatever a file asks for, so a file of a few kilobytes can
 * fill the heap. This reader checks each limit first. It also reads the archive from its start for
 * each step, because the archive's directory could be as large as the file.
 */
public final class Workbook implements Table {
  private static final long MAX_UNPACKED_BYTES = 1L << 30;
  private static final int MAX_SHEETS = 1000;

  private final IOSupplier<InputStream> file;
  private final Reading reading;
  private final SharedTexts texts = new SharedTexts();
  private final DateStyles styles = new DateStyles();
  private final Hyperlinks hyperlinks = new Hyperlinks();

  /** The parts that hold the sheets, in the order of their tabs. */
  private final List<String> sheets = new ArrayList<>();

  private HeaderRow heading;
  private int sheet;

  /** The first rows of the first sheet, if it has several columns and no known header. */
  private List<HeaderRow.Candidate> unnamed = List.of();

  /** A line whose destination shows one URL and leads to another, or 0. */
  private long misleading;

  private interface PartReader {
    void read(String name, XmlPart xml) throws XMLStreamException;
  }

  public Workbook(IOSupplier<InputStream> file, Reading reading) throws IOException {
    this.file = file;
    this.reading = reading;
    heading = HeaderRow.none(List.of(), reading);
    readIndex();
    eachPart(
        sheets::contains,
        (name, xml) -> findHeader(sheets.indexOf(name), new Sheet(xml, texts, styles)));
    if (heading.line() == 0 && !unnamed.isEmpty()) {
      if (!HeaderRow.isNumbered(reading)) {
        throw HeaderRow.missing(unnamed, reading);
      }
      heading = HeaderRow.none(unnamed, reading);
    }
    heading.header().checked(heading.line());
    eachPart(
        sheets.get(sheet).replaceFirst("[^/]*$", "_rels/$0.rels")::equals,
        (name, xml) -> hyperlinks.readTargets(xml));
    if (!hyperlinks.isEmpty()) {
      eachPart(
          sheets.get(sheet)::equals,
          (name, xml) -> hyperlinks.readCells(xml, header().positionOf(Column.URL)));
    }
  }

  private void readIndex() throws IOException {
    List<String> ids = new ArrayList<>();
    Map<String, String> targets = new HashMap<>();
    eachPart(
        name ->
            name.matches("[^/]+/(_rels/)?(workbook\\d*|sharedstrings\\d*|styles)\\.xml(\\.rels)?"),
        (name, xml) -> {
          if (name.contains("/sharedstrings")) {
            texts.read(xml);
          } else if (name.endsWith("/styles.xml")) {
            styles.read(xml);
          }
          while (xml.nextWithin(0)) {
            if (xml.is("workbookPr") && xml.attribute("date1904").matches("1|true")) {
              throw new UnreadableFile(
                  0, "The workbook counts its dates from 1904. Save it as .csv.");
            } else if (xml.is("sheet")) {
              ids.add(key(xml.attribute("id")));
            } else if (xml.is("Relationship") && xml.attribute("Type").endsWith("sheet")) {
              String target = xml.attribute("Target");
              targets.put(
                  key(xml.attribute("Id")),
                  key(
                      target.startsWith("/")
                          ? target
                          : name.substring(0, name.indexOf('/') + 1) + target));
            }
            if (Math.max(ids.size(), targets.size()) > MAX_SHEETS) {
              throw tooLarge("over 1,000 sheets");
            }
          }
        });
    ids.stream().filter(targets::containsKey).map(targets::get).forEach(sheets::add);
    if (sheets.isEmpty()) {
      throw unreadable();
    }
  }

  /** The sheets come in the archive's order, and the first by its tab wins. */
  private void findHeader(int index, Sheet rows) throws XMLStreamException {
    List<HeaderRow.Candidate> first = new ArrayList<>();
    int chars = 0;
    for (Sheet.Line row = rows.next(); row != null; row = rows.next()) {
      first.add(row.texts());
      chars += row.cells().stream().mapToInt(cell -> cell.text().length()).sum();
      if (first.size() == HeaderRow.ROWS_SEARCHED || chars > MAX_ROW) {
        break;
      }
    }
    HeaderRow found =
        HeaderRow.among(first, reading).filter(row -> row.header().score() > 0).orElse(null);
    if (found != null && (heading.line() == 0 || index < sheet)) {
      heading = found;
      sheet = index;
    } else if (index == 0 && first.stream().anyMatch(row -> row.cells().size() > 1)) {
      unnamed = first;
    }
  }

  @Override
  public ColumnMap header() {
    return heading.header();
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    eachPart(
        sheets.get(sheet)::equals,
        (name, xml) -> {
          Sheet source = new Sheet(xml, texts, styles);
          for (Sheet.Line line = source.next(); line != null; line = source.next()) {
            if (line.number() > heading.line()) {
              rows.accept(row(line));
            }
          }
        });
  }

  /**
   * A destination's cell counts by where a click on it leads, and not by the text that it shows.
   */
  private Row row(Sheet.Line line) {
    List<String> cells = new ArrayList<>(line.texts().cells());
    List<Object> source =
        line.cells().stream()
            .map(
                cell ->
                    cell.value() instanceof String text
                        ? header().layout().unescaped(text, false)
                        : cell.value())
            .collect(Collectors.toCollection(ArrayList::new));
    int at = header().positionOf(Column.URL);
    Sheet.Cell cell = at >= 0 && at < cells.size() ? line.cells().get(at) : Sheet.Cell.EMPTY;
    String target =
        cell.text().isEmpty() || cell.target() != null
            ? cell.target()
            : hyperlinks.inRow(line.number());
    boolean showsUrl = Row.trim(cell.text()).matches("(?is)https?://.*");
    if (target == null
        && !showsUrl
        && cell.formula().toUpperCase(Locale.ROOT).contains("HYPERLINK(")) {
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
            sheets.size() > 1
                ? "Of " + sheets.size() + " sheets, only number " + (sheet + 1) + " was read."
                : "",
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

  /** Counts what the parts really unpack to, whatever sizes they claim. */
  private void eachPart(Predicate<String> wanted, PartReader reader) throws IOException {
    try (var zip = new ZipArchiveInputStream(new BufferedInputStream(file.get()))) {
      InputStream unpacked =
          BoundedInputStream.builder()
              .setInputStream(zip)
              .setMaxCount(MAX_UNPACKED_BYTES)
              .setOnMaxCount(
                  (most, count) -> {
                    throw tooLarge("over 1 GiB once unpacked");
                  })
              .get();
      try {
        for (ZipEntry part = zip.getNextEntry(); part != null; part = zip.getNextEntry()) {
          if (part.getMethod() != ZipEntry.DEFLATED && part.getMethod() != ZipEntry.STORED) {
            throw unreadable();
          }
          if (wanted.test(key(part.getName()))) {
            reader.read(key(part.getName()), new XmlPart(unpacked));
          }
          unpacked.transferTo(OutputStream.nullOutputStream());
        }
      } catch (IOException | XMLStreamException | IllegalArgumentException broken) {
        throw unreadable();
      }
    }
  }

  /** Names of parts ignore letter case. They are cut, since a thousand of them are kept. */
  private static String key(String name) {
    return StringUtils.truncate(name, 300)
        .replace('\\', '/')
        .replaceFirst("^/", "")
        .toLowerCase(Locale.ROOT);
  }

  static UnreadableFile tooLarge(String what) {
    return new UnreadableFile(0, "The workbook has " + what + ". Save it as .csv.");
  }

  private static UnreadableFile unreadable() {
    return new UnreadableFile(0, "The file is a ZIP archive, but not a readable .xlsx workbook.");
  }
}
