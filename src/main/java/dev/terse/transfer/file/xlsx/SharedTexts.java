package dev.terse.transfer.file.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/**
 * The texts that a workbook's cells refer to by number. They are packed as UTF-8, since a million
 * strings take much more.
 */
final class SharedTexts {
  private static final int MAX_BYTES = 24 << 20;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private byte[] bytes = new byte[1024];
  private int[] starts = new int[1024];
  private int count;

  void read(XmlPart xml) throws XMLStreamException {
    while (xml.nextWithin(0)) {
      if (xml.is("si")) {
        add(richText(xml).getBytes(UTF_8));
      }
    }
  }

  /** Joins the runs of the current element, without the phonetic hints that Japanese Excel adds. */
  static String richText(XmlPart xml) throws XMLStreamException {
    StringBuilder text = new StringBuilder();
    for (int depth = xml.depth(); xml.nextWithin(depth); ) {
      if (xml.is("t") || xml.is("rPh")) {
        xml.readInto(xml.is("t") ? text : new StringBuilder());
      }
    }
    return unescape(text.toString());
  }

  /** A workbook writes a control character as _x000D_. */
  static String unescape(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))))
        : text;
  }

  private void add(byte[] text) {
    int end = starts[count] + text.length;
    if (end + Integer.BYTES * count > MAX_BYTES) {
      throw Archive.tooLarge("over 24 MiB of distinct text");
    }
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(MAX_BYTES, 2 * end));
    }
    if (count + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    System.arraycopy(text, 0, bytes, starts[count], text.length);
    starts[++count] = end;
  }

  /** Throws {@link IllegalArgumentException} if there is no such text. */
  String get(int number) {
    if (number < 0 || number >= count) {
      throw new IllegalArgumentException("no such text");
    }
    return new String(bytes, starts[number], starts[number + 1] - starts[number], UTF_8);
  }
}
