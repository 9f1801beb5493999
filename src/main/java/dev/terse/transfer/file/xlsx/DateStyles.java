package dev.terse.transfer.file.xlsx;

import java.util.BitSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.springframework.util.StringUtils;

/**
 * Knows which of a workbook's cell styles show a number as a date, since the cell itself does not
 * say.
 */
final class DateStyles {
  /** Excel's own limit. */
  private static final int MAX_STYLES = 65_536;

  private static final Pattern LITERALS = Pattern.compile("\"[^\"]*+\"|\\[[^\\[\\]]*+]|\\\\.");

  private final BitSet dateFormats = new BitSet();
  private final BitSet dateStyles = new BitSet();

  DateStyles() {
    // These are the built-in formats that hold a day, the East Asian ones included.
    IntStream.of(14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36).forEach(dateFormats::set);
  }

  void read(XmlPart xml) throws XMLStreamException {
    while (xml.nextWithin(0)) {
      if (xml.is("numFmt")) {
        dateFormats.set(
            number(xml.attribute("numFmtId")),
            LITERALS
                .matcher(StringUtils.truncate(xml.attribute("formatCode"), 255))
                .replaceAll("")
                .matches("(?is).*[dy].*"));
      } else if (xml.is("cellXfs")) {
        int style = 0;
        for (int depth = xml.depth(); xml.nextWithin(depth) && style < MAX_STYLES; ) {
          if (xml.is("xf")) {
            dateStyles.set(style++, dateFormats.get(number(xml.attribute("numFmtId"))));
          }
        }
      }
    }
  }

  boolean showsDate(String style) {
    return dateStyles.get(number(style));
  }

  private static int number(String text) {
    return text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
  }
}
