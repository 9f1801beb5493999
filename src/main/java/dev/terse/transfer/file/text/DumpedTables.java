package dev.terse.transfer.file.text;

import static java.util.Objects.requireNonNull;

import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The tables of a database's dump, of which one holds the links. */
final class DumpedTables {
  private static final int MAX_CHARS = 4 << 20;

  private final Map<String, List<String>> columns = new TreeMap<>();
  private int chars;

  /** The first list of a table's columns counts. */
  void note(String table, List<String> names) {
    if (columns.putIfAbsent(table, names) == null) {
      chars += 100 + table.length() + names.stream().mapToInt(name -> 50 + name.length()).sum();
      if (chars > MAX_CHARS) {
        throw new UnreadableFile(
            0, "The dump has too many tables. Export only the table of links.");
      }
    }
  }

  @Nullable List<String> columnsOf(String table) {
    return columns.get(table);
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  /** A known product's table goes before others that happen to have a column of URLs. */
  String choose(Reading reading) {
    BiFunction<String, Reading, ColumnMap> header =
        (table, how) -> new ColumnMap(requireNonNull(columns.get(table)), how);
    List<String> fitting = new ArrayList<>(columns.keySet());
    fitting.removeIf(table -> header.apply(table, reading).score() <= 0);
    List<String> known = new ArrayList<>(fitting);
    known.removeIf(table -> header.apply(table, Reading.UNAIDED).layout() == Layout.SPREADSHEET);
    List<String> chosen = known.isEmpty() ? fitting : known;
    if (chosen.size() != 1) {
      throw new UnreadableFile(
          0,
          chosen.isEmpty()
              ? "The dump has no table of links, such as yourls_url or Polr's links. Export that"
                  + " table with its structure."
              : "The dump has several tables of links: "
                  + StringUtils.truncate(String.join(", ", chosen), 300)
                  + ". Export one at a time.");
    }
    return chosen.get(0);
  }
}
