package dev.terse.transfer.file.text;

import static java.util.Objects.requireNonNullElseGet;

import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;

/** A table that is read from a text file. */
public abstract class TextTable implements Table {
  /** The path that a rule starts with. It is no cell of a table, which a separator would follow. */
  static final String RULE_PATH = "/(?!\\S*://)\\S*+(?<![,;|])";

  private static final int LINES_JUDGED = 1000;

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
    } else if (SqlDump.isOfAnotherDatabase(start)) {
      throw UnreadableFile.ofAnotherDatabase();
    } else if (SqlDump.starts(start)) {
      return new SqlDump(
          reading.encoding() == null ? SqlDump.asDeclared(text, start) : text, reading);
    }
    return switch (requireNonNullElseGet(reading.layout(), () -> layoutOfLines(start))) {
      case NGINX -> new NginxMap(text, reading);
      case NETLIFY -> new NetlifyRedirects(text, reading);
      default -> new CsvTable(text, reading);
    };
  }

  /**
   * A file is a web server's list of redirects if at least half of its lines are rules, and it does
   * not start with a table's header. The syntax that most of the rules have wins.
   */
  private static Layout layoutOfLines(String start) {
    if (NginxMap.opensIn(start)) {
      return Layout.NGINX;
    }
    List<String> lines =
        start
            .lines()
            .map(Row::trim)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .limit(LINES_JUDGED)
            .toList();
    Predicate<String> isRule = line -> NginxMap.isEntry(line) || NetlifyRedirects.isRule(line);
    long rules = lines.stream().filter(isRule).count();
    if (rules == 0
        || 2 * rules < lines.size()
        || (!isRule.test(lines.get(0)) && CsvTable.hasSeparator(lines.get(0)))) {
      return Layout.SPREADSHEET;
    }
    return 2 * lines.stream().filter(NginxMap::isEntry).count() >= rules
        ? Layout.NGINX
        : Layout.NETLIFY;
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
