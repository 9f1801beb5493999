package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The tables of a database's dump, of which one holds the links. */
final class DumpedTables {
  static final int MAX_COLUMNS = 500;
  private static final int MAX_CHARS = 4 << 20;

  private final Map<String, List<String>> columns = new TreeMap<>();

  /** The host of each ID in Kutt's table of domains. */
  private final Map<String, String> hosts = new HashMap<>();

  private int chars;

  /** A table has every column that any statement names, in the order in which they first came. */
  void note(String table, List<String> names) {
    List<String> known = columnsOf(table);
    List<String> added = names.stream().filter(name -> !known.contains(name)).toList();
    if (!added.isEmpty()) {
      columns.put(table, Stream.concat(known.stream(), added.stream()).limit(MAX_COLUMNS).toList());
      keep(100 + table.length() + added.stream().mapToInt(name -> 50 + name.length()).sum());
    }
  }

  /** Empty if the dump does not name them. */
  List<String> columnsOf(String table) {
    return columns.getOrDefault(table, List.of());
  }

  static boolean holdsDomains(String table) {
    return table.equals("domains") || table.endsWith(".domains");
  }

  void noteDomain(@Nullable Map<String, String> fields) {
    if (fields != null && fields.containsKey("id") && fields.containsKey("address")) {
      hosts.put(fields.get("id"), fields.get("address"));
      keep(100 + fields.get("id").length() + fields.get("address").length());
    }
  }

  /** A row's values in the order of a header, with the host in place of a domain's ID. */
  List<String> cells(List<String> header, Map<String, String> fields) {
    return header.stream()
        .map(
            name -> {
              String value = fields.getOrDefault(name, "");
              return name.equals(Column.DOMAIN_ID) ? hosts.getOrDefault(value, value) : value;
            })
        .toList();
  }

  private void keep(int more) {
    chars += more;
    if (chars > MAX_CHARS) {
      throw new UnreadableFile(0, "The dump has too many tables. Export only the table of links.");
    }
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  /** A known product's table goes before others that happen to have a column of URLs. */
  String choose(Reading reading) {
    BiFunction<String, Reading, ColumnMap> header =
        (table, how) -> new ColumnMap(columnsOf(table), how);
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
