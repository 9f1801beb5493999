package dev.terse.transfer.file.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.HeaderRow;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text with one link a row: cells between commas, semicolons, tabs or bars, or a plain list. */
final class CsvTable extends TextTable {
  private static final String SEPARATORS = ",;\t|";

  /** A line within a cell that looks like a row of its own. */
  private static final Pattern SWALLOWED_ROW =
      Pattern.compile("[\r\n](?:[^\r\n]*[,;\t|]\"?https?://|https?://[^\r\n,;\t|]*[,;\t|])");

  /**
   * Whether spaces stand before quoted cells. The parser can allow those, or text after a quote,
   * but not both.
   */
  private final boolean padded;

  private final HeaderRow heading;
  private char separator = '\t';

  CsvTable(TextFile text, Reading reading) throws IOException {
    super(text);
    String start = text.start();
    padded = Pattern.compile("(?m)(^|[,;\t|]) +\"(?!\")").matcher(start).find();
    HeaderRow best = null;
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char candidate = SEPARATORS.charAt(i);
      HeaderRow found =
          HeaderRow.among(firstRows(start, candidate), reading)
              .filter(row -> row.header().score() > 0)
              .orElse(null);
      if (found != null && (best == null || HeaderRow.BY_MERIT.compare(found, best) > 0)) {
        best = found;
        separator = candidate;
      }
    }
    heading = best == null ? withoutHeader(start, reading) : best;
    heading.header().checked(heading.line());
    if (best != null && best.header().score() == 1 && best.header().unused().isEmpty()) {
      // One column, so a comma in an address is part of it. Padding shows the real separator.
      String line = start.lines().skip(heading.line() - 1).findFirst().orElse("");
      separator =
          (char) line.chars().filter(c -> SEPARATORS.indexOf(c) >= 0).findFirst().orElse('\t');
    }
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
  public List<String> remarks() {
    return Stream.concat(text.remarks().stream(), heading.remark().stream()).toList();
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    readWhole(rows, (cells, line) -> {});
  }

  @Override
  public void readWhole(Consumer<Row> rows, ObjLongConsumer<List<?>> others) throws IOException {
    long line = 0;
    try (CsvReader<CsvRecord> reader = reader(text.open(), separator)) {
      for (CsvRecord record : reader) {
        line = record.getStartingLineNumber();
        if (record.getFields().stream().anyMatch(CsvTable::swallowsRow)) {
          throw new UnreadableFile(
              line,
              "A quote opens on this line and is not closed, so it would swallow the rows below.");
        }
        if (line > heading.line() && !Row.isBlank(record.getFields())) {
          rows.accept(heading.header().row(line, record.getFields(), false));
        } else if (line > 1 || !record.getField(0).matches("(?i)sep=.?")) {
          // A spreadsheet does not show a first line that names the separator.
          others.accept(record.getFields(), line);
        }
      }
    } catch (CsvParseException broken) {
      throw broken.getCause() instanceof UnreadableFile known
          ? known
          : new UnreadableFile(
              line + 1,
              "A row has a quote that is never closed, a cell of over 262,144 characters, or over"
                  + " 500 cells.");
    }
  }

  @Override
  public char separator() {
    return heading.header().headers().size() > 1 ? separator : ',';
  }

  /**
   * With no header, "address,alias" cannot be told from an address that holds a comma, unless the
   * caller numbers the columns.
   */
  private HeaderRow withoutHeader(String start, Reading reading) {
    for (char candidate : List.of('\t', ';', ',', '|')) {
      List<HeaderRow.Candidate> rows = firstRows(start, candidate);
      List<HeaderRow.Candidate> links =
          rows.stream()
              .filter(row -> row.cells().stream().anyMatch(cell -> cell.contains(".")))
              .toList();
      if (2 * links.stream().filter(row -> row.cells().size() > 1).count() > links.size()) {
        if (!HeaderRow.isNumbered(reading)) {
          throw HeaderRow.missing(rows, reading);
        }
        separator = candidate;
        return HeaderRow.none(rows, reading);
      }
    }
    return HeaderRow.none(List.of(), reading);
  }

  static boolean hasSeparator(String line) {
    return line.chars().anyMatch(c -> SEPARATORS.indexOf(c) >= 0);
  }

  private static boolean swallowsRow(String cell) {
    return (cell.contains("\n") || cell.contains("\r")) && SWALLOWED_ROW.matcher(cell).find();
  }

  private List<HeaderRow.Candidate> firstRows(String start, char separator) {
    List<HeaderRow.Candidate> rows = new ArrayList<>();
    try {
      reader(new StringReader(start), separator).stream()
          .filter(record -> !Row.isBlank(record.getFields()))
          .limit(HeaderRow.ROWS_SEARCHED)
          .forEach(
              record ->
                  rows.add(
                      new HeaderRow.Candidate(
                          record.getStartingLineNumber(), record.getFields(), new BitSet())));
    } catch (CsvParseException wrongSeparatorOrCutShort) {
      // The rows so far are enough to judge by, and reading the file reports a real fault.
    }
    return rows;
  }

  private CsvReader<CsvRecord> reader(Reader source, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(!padded)
        .trimWhitespacesAroundQuotes(padded)
        .maxBufferSize(MAX_ROW)
        .build(
            CsvRecordHandler.builder()
                .maxFields(500)
                .maxFieldSize(MAX_CELL)
                .maxRecordSize(MAX_ROW)
                .build(),
            source);
  }
}
