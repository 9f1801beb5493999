package dev.terse.transfer.file.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one sheet of a workbook. */
final class Sheet {
  /** Excel's last column is XFD. */
  private static final int MAX_COLUMNS = 16_384;

  private static final Pattern REFERENCE = Pattern.compile("([A-Z]{1,3})\\d*");
  private static final Pattern DECIMAL =
      Pattern.compile("-?\\d{1,40}(\\.\\d{1,40})?([eE][+-]?[0-3]?\\d)?");
  private static final Pattern HYPERLINK =
      Pattern.compile("(?is)\\s*+HYPERLINK\\(\\s*+\"((?:[^\"]++|\"\")*+)\"\\s*+[,)].*");

  private final XmlPart xml;
  private final SharedTexts texts;
  private final DateStyles styles;
  private int rowsDepth;
  private long line;

  /**
   * One cell.
   *
   * @param text for a date, Excel's number of days, which {@link Dates} reads
   * @param value a text, a number or a time
   */
  record Cell(String text, Object value, String formula) {
    static final Cell EMPTY = new Cell("", "", "");

    /** The address in a HYPERLINK formula, if it is written out there. */
    @Nullable String target() {
      Matcher link = HYPERLINK.matcher(formula);
      return link.matches() ? link.group(1).replace("\"\"", "\"") : null;
    }

    boolean hasHyperlinkFormula() {
      return formula.toUpperCase(Locale.ROOT).contains("HYPERLINK(");
    }
  }

  record Line(long number, List<Cell> cells) {
    List<String> texts() {
      return cells.stream().map(Cell::text).toList();
    }
  }

  Sheet(XmlPart xml, SharedTexts texts, DateStyles styles) {
    this.xml = xml;
    this.texts = texts;
    this.styles = styles;
  }

  /**
   * Returns the next row that is not blank, or null after the last. What follows the rows stays
   * unread.
   */
  @Nullable Line next() throws XMLStreamException {
    while (xml.nextWithin(rowsDepth)) {
      if (xml.is("sheetData")) {
        rowsDepth = xml.depth();
      } else if (xml.is("row")) {
        line = xml.attribute("r").isEmpty() ? line + 1 : Long.parseLong(xml.attribute("r"));
        Line row = new Line(line, cells());
        if (!Row.isBlank(row.texts())) {
          return row;
        }
      }
    }
    return null;
  }

  private List<Cell> cells() throws XMLStreamException {
    List<Cell> cells = new ArrayList<>();
    int column = -1;
    int chars = 0;
    for (int depth = xml.depth(); xml.nextWithin(depth); ) {
      if (!xml.is("c")) {
        continue;
      }
      column = xml.attribute("r").isEmpty() ? column + 1 : columnOf(xml.attribute("r"));
      if (column >= MAX_COLUMNS) {
        throw new UnreadableFile(
            line,
            "A cell of this row is not within the columns A to XFD, which are all that Excel has.");
      }
      Cell cell = cell();
      chars += cell.text().length() + cell.formula().length();
      if (chars > Table.MAX_ROW) {
        throw Archive.tooLarge("over 1,048,576 characters in one row");
      }
      if (!cell.text().isEmpty()) {
        cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), Cell.EMPTY));
        cells.set(column, cell);
      }
    }
    return cells;
  }

  static int columnOf(String reference) {
    Matcher parts = REFERENCE.matcher(reference);
    return parts.matches()
        ? parts.group(1).chars().reduce(0, (column, letter) -> 26 * column + letter - 'A' + 1) - 1
        : MAX_COLUMNS;
  }

  private Cell cell() throws XMLStreamException {
    String type = xml.attribute("t");
    String style = xml.attribute("s");
    StringBuilder stored = new StringBuilder();
    StringBuilder formula = new StringBuilder();
    for (int depth = xml.depth(); xml.nextWithin(depth); ) {
      if (xml.is("v") || xml.is("f")) {
        xml.readInto(xml.is("v") ? stored : formula);
      } else if (xml.is("is")) {
        stored = new StringBuilder(SharedTexts.richText(xml));
      }
    }
    if (type.matches("n?") && DECIMAL.matcher(stored).matches()) {
      BigDecimal number = new BigDecimal(stored.toString()).stripTrailingZeros();
      return new Cell(number.toPlainString(), styles.value(style, number), formula.toString());
    }
    // Programs that write a formula often leave its result for Excel to work out.
    String text =
        stored.isEmpty()
            ? requireNonNullElse(new Cell("", "", formula.toString()).target(), "")
            : text(type, stored.toString());
    return new Cell(text, text, formula.toString());
  }

  private String text(String type, String stored) {
    return switch (type) {
      case "s" -> texts.get(Integer.parseInt(stored.strip()));
      case "b" -> Boolean.toString(stored.equals("1") || stored.equals("true"));
      case "str" -> SharedTexts.unescape(stored);
      case "", "n", "inlineStr", "d", "e" -> stored;
      default ->
          throw new UnreadableFile(
              line,
              "A cell of this row has a type that .xlsx does not define. Save the file again, or as"
                  + " .csv.");
    };
  }
}
