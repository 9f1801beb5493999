package dev.terse.transfer.file.xlsx;

import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.TimeSpan;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.springframework.util.StringUtils;

/**
 * Knows which of a workbook's cell styles show a number as a date or a time, since the cell itself
 * does not say.
 */
final class DateStyles {
  /** Excel's own limit. */
  private static final int MAX_STYLES = 65_536;

  /** Excel counts a 29 February 1900, so its earlier days are off by one. */
  private static final int FIRST_TRUE_DAY = 61;

  private static final Pattern LITERALS = Pattern.compile("\"[^\"]*+\"|\\[[^\\[\\]]*+]|\\\\.");

  private final BitSet dateFormats = new BitSet();
  private final BitSet dateStyles = new BitSet();
  private final BitSet timeFormats = new BitSet();
  private final BitSet timeStyles = new BitSet();

  DateStyles() {
    // These are the built-in formats that hold a day, the East Asian ones included.
    IntStream.of(14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36).forEach(dateFormats::set);
    IntStream.of(18, 19, 20, 21, 22, 32, 33, 45, 46, 47).forEach(timeFormats::set);
  }

  void read(XmlPart xml) throws XMLStreamException {
    while (xml.nextWithin(0)) {
      if (xml.is("numFmt")) {
        int id = number(xml.attribute("numFmtId"));
        String format =
            LITERALS.matcher(StringUtils.truncate(xml.attribute("formatCode"), 255)).replaceAll("");
        dateFormats.set(id, format.matches("(?is).*[dy].*"));
        timeFormats.set(id, format.matches("(?is).*[h:].*"));
      } else if (xml.is("cellXfs")) {
        int style = 0;
        for (int depth = xml.depth(); xml.nextWithin(depth) && style < MAX_STYLES; ) {
          if (xml.is("xf")) {
            int id = number(xml.attribute("numFmtId"));
            dateStyles.set(style, dateFormats.get(id));
            timeStyles.set(style++, timeFormats.get(id));
          }
        }
      }
    }
  }

  /** The number as a cell of this style shows it: a date, a {@link TimeSpan} or itself. */
  Object value(String style, BigDecimal number) {
    double days = number.doubleValue();
    if (days < 0 || days >= 1_000_000) {
      return number;
    } else if (dateStyles.get(number(style)) && days >= FIRST_TRUE_DAY) {
      return Dates.ofExcel(days);
    }
    return timeStyles.get(number(style)) ? new TimeSpan(days) : number;
  }

  private static int number(String text) {
    return text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
  }
}
