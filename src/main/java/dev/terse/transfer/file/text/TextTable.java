package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;

/** A table that is read from a text file. */
public abstract class TextTable implements Table {
  final TextFile text;

  TextTable(TextFile text) {
    this.text = text;
  }

  /** Recognises the format by the start of the text. */
  public static Table open(IOSupplier<InputStream> file, Reading reading) throws IOException {
    TextFile text = TextFile.of(file, reading.encoding());
    String start = text.start();
    if (start.stripLeading().matches("(?s)(\\{\\s*[\"}]|\\[\\s*[{\\]]).*")) {
      return new JsonTable(text, reading);
    } else if (SqlDump.starts(start)) {
      return new SqlDump(
          reading.encoding() == null ? SqlDump.asDeclared(text, start) : text, reading);
    } else if (reading.layout() == Layout.NGINX
        || (reading.layout() == null && NginxMap.starts(start))) {
      return new NginxMap(text, reading);
    } else if (reading.layout() == Layout.NETLIFY
        || (reading.layout() == null && NetlifyRedirects.starts(start))) {
      return new NetlifyRedirects(text, reading);
    }
    return new CsvTable(text, reading);
  }

  /** The first line that is neither empty nor a comment. */
  static String firstStatement(String start) {
    return start
        .lines()
        .map(Row::trim)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .findFirst()
        .orElse("");
  }

  @Override
  public List<String> remarks() {
    return text.remarks();
  }

  @Override
  public Charset encoding() {
    return text.charset();
  }
}
