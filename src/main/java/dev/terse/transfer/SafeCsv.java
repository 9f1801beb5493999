package dev.terse.transfer;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes CSV in which no cell can run as a spreadsheet's formula. */
final class SafeCsv implements Spreadsheet {
  private final CsvWriter writer;

  SafeCsv(Writer out, List<String> header) throws IOException {
    this(out, ',');
    heading(header);
  }

  /** Starts with a byte-order mark, without which Excel does not read UTF-8. */
  SafeCsv(Writer out, char separator) throws IOException {
    out.write('\uFEFF');
    writer =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .quoteStrategy(QuoteStrategies.NON_EMPTY)
            .build(out);
  }

  @Override
  public void row(Stream<? extends @Nullable Object> values) {
    writer.writeRecord(values.map(SafeCsv::text).toList());
  }

  /** A workbook's numbers and times are written so that a spreadsheet reads them as such again. */
  private static String text(@Nullable Object value) {
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : value instanceof LocalDateTime time
            ? time.toString().replaceFirst("T00:00$", "").replace('T', ' ')
            : cell(Objects.toString(value, ""));
  }

  /** An apostrophe is escaped too, so that reading can always drop the first one. */
  private static String cell(String text) {
    return !text.isEmpty() && "=+-@\t\r'＝＋－＠".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
  }

  @Override
  public void finish() throws IOException {
    writer.flush();
  }
}
