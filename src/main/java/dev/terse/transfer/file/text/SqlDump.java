package dev.terse.transfer.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The table of links in a MySQL or MariaDB dump. Only CREATE TABLE and INSERT are read, and nothing
 * is executed.
 */
final class SqlDump extends TextTable {
  private static final Pattern START =
      Pattern.compile(
          "(?i)\\s*+(--|#|/\\*|(set|use|drop|lock|start|begin|pragma|copy|create|insert|replace)\\s)");
  private static final Pattern STATEMENT =
      Pattern.compile("(?im)^(create table|(insert|replace)( ignore)? +into)\\s");

  /** How the tools of PostgreSQL and SQLite start a dump. They quote text in another way. */
  private static final Pattern OTHER_START =
      Pattern.compile(
          "(?im)^(-- (PostgreSQL database|File generated with SQLite)|COPY .* FROM stdin;|SELECT"
              + " pg_catalog\\.|PRAGMA \\w|BEGIN TRANSACTION;)");

  private static final Pattern NOT_A_COLUMN =
      Pattern.compile("(?i)primary|key|unique|index|constraint|fulltext|spatial|foreign|check");

  /** For a dump that has only data, and so does not name the columns. */
  private static final List<String> YOURLS_COLUMNS =
      List.of("keyword", "url", "title", "timestamp", "ip", "clicks");

  private final DumpedTables tables = new DumpedTables();
  private final String table;
  private final ColumnMap header;

  /** Gets an INSERT at its word VALUES, and may read on. */
  private interface Insert {
    void accept(String table, List<String> columns, SqlTokens tokens) throws IOException;
  }

  SqlDump(TextFile text, Reading reading) throws IOException {
    super(text);
    inserts(
        (name, columns, tokens) -> {
          boolean unnamed = columns.isEmpty() && tables.columnsOf(name).isEmpty();
          tables.note(name, unnamed && name.endsWith("yourls_url") ? YOURLS_COLUMNS : columns);
          if (DumpedTables.holdsDomains(name)) {
            rows(name, columns, tokens, (fields, line) -> tables.noteDomain(fields));
          }
        });
    table = tables.choose(reading);
    header = new ColumnMap(tables.columnsOf(table), reading).checked(0);
  }

  static boolean isOfAnotherDatabase(String start) {
    return START.matcher(start).lookingAt() && OTHER_START.matcher(start).find();
  }

  static boolean starts(String start) {
    return START.matcher(start).lookingAt() && STATEMENT.matcher(start).find();
  }

  /** Another table may hold binary data, which would make UTF-8 look like something else. */
  static TextFile asDeclared(TextFile text, String start) {
    return start.contains("SET NAMES utf8") && !text.charset().name().startsWith("UTF-")
        ? new TextFile(text.file(), UTF_8, false)
        : text;
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    ObjLongConsumer<@Nullable Map<String, String>> each =
        (fields, line) ->
            rows.accept(
                fields == null
                    ? Row.faulty(
                        line,
                        List.of(),
                        "The row does not have one plain value within the limits for each column.")
                    : header.row(line, tables.cells(header.headers(), fields), true));
    inserts(
        (name, columns, tokens) -> {
          if (name.equals(table)) {
            rows(name, columns, tokens, each);
          }
        });
  }

  /** Passes on each row of an INSERT by its columns' names, or null if it cannot be read. */
  private void rows(
      String table,
      List<String> named,
      SqlTokens tokens,
      ObjLongConsumer<@Nullable Map<String, String>> each)
      throws IOException {
    List<String> columns = named.isEmpty() ? tables.columnsOf(table) : named;
    while (tokens.next() == '(') {
      long line = tokens.line();
      each.accept(byName(columns, values(tokens)), line);
      if (tokens.next() != ',') {
        break;
      }
    }
    // Whatever else follows would be passed over, with its rows.
    if (tokens.kind() != ';'
        && tokens.kind() != SqlTokens.END
        && !tokens.is("on")
        && !tokens.is("as")) {
      throw new UnreadableFile(
          tokens.line(), "The statement lacks a comma between two rows, or its semicolon.");
    }
  }

  private static @Nullable Map<String, String> byName(
      List<String> columns, @Nullable List<String> values) {
    if (values == null || values.size() != columns.size()) {
      return null;
    }
    Map<String, String> fields = new HashMap<>();
    IntStream.range(0, values.size()).forEach(at -> fields.put(columns.get(at), values.get(at)));
    return fields;
  }

  /** Reads to the end of a row. Returns null if it holds an expression, or is too large. */
  private static @Nullable List<String> values(SqlTokens tokens) throws IOException {
    List<String> values = new ArrayList<>();
    StringBuilder value = new StringBuilder();
    long size = 0;
    boolean plain = true;
    for (long depth = 1; depth > 0; ) {
      int kind = tokens.next();
      if (kind == SqlTokens.END) {
        throw tokens.cutShort();
      }
      depth += kind == '(' ? 1 : kind == ')' ? -1 : 0;
      String piece =
          kind == '-' || kind == '.'
              ? Character.toString(kind)
              : kind == SqlTokens.WORD ? literal(tokens.text()) : tokens.text();
      size += 50 + piece.length();
      plain &= depth <= 1 && size <= MAX_ROW && value.length() + piece.length() <= MAX_CELL;
      if (plain && (kind == ',' || depth == 0)) {
        values.add(value.toString());
        value.setLength(0);
      } else if (plain) {
        value.append(piece);
      }
    }
    return plain ? values : null;
  }

  /** A word such as _binary only names the character set of the text after it. */
  private static String literal(String word) {
    boolean hex =
        word.startsWith("0x")
            && word.length() % 2 == 0
            && word.chars().skip(2).allMatch(HexFormat::isHexDigit);
    return word.equalsIgnoreCase("null") || word.startsWith("_")
        ? ""
        : hex ? new String(HexFormat.of().parseHex(word, 2, word.length()), UTF_8) : word;
  }

  private void inserts(Insert each) throws IOException {
    try (Reader source = text.openUnlimited()) {
      SqlTokens tokens = new SqlTokens(source);
      String database = "";
      while (tokens.next() != SqlTokens.END) {
        if (tokens.is("use") && tokens.next() != SqlTokens.END) {
          database = StringUtils.truncate(tokens.text(), 100) + ".";
        }
        boolean insert = tokens.is("insert") || tokens.is("replace");
        if (insert
            || (tokens.is("create") && tokens.next() == SqlTokens.WORD && tokens.is("table"))) {
          String name = database + tableName(tokens);
          List<String> columns = tokens.kind() == '(' ? columns(tokens) : List.of();
          if (!insert) {
            tables.note(name, columns);
          } else if (isValues(tokens)) {
            each.accept(name, columns, tokens);
          }
        }
        while (tokens.kind() != ';' && tokens.kind() != SqlTokens.END) {
          tokens.next();
        }
      }
    }
  }

  private static boolean isValues(SqlTokens tokens) {
    return tokens.is("values") || tokens.is("value");
  }

  /**
   * The name is the last one before the columns or the values. Words such as INTO, or a database's
   * name, come before it.
   */
  private static String tableName(SqlTokens tokens) throws IOException {
    String name = "";
    for (int kind = tokens.next();
        kind != '(' && kind != ';' && kind != SqlTokens.END && !isValues(tokens);
        kind = tokens.next()) {
      name = StringUtils.truncate(tokens.text(), 100);
    }
    return name;
  }

  /** Reads the first name of each item in parentheses, and moves past their end. */
  private static List<String> columns(SqlTokens tokens) throws IOException {
    List<String> names = new ArrayList<>();
    boolean first = true;
    for (long depth = 1; depth > 0 && tokens.next() != SqlTokens.END; ) {
      int kind = tokens.kind();
      if (first
          && kind != ')'
          && names.size() < DumpedTables.MAX_COLUMNS
          && !(kind == SqlTokens.WORD && NOT_A_COLUMN.matcher(tokens.text()).matches())) {
        names.add(StringUtils.truncate(tokens.text(), 100));
      }
      depth += kind == '(' ? 1 : kind == ')' ? -1 : 0;
      first = depth == 1 && kind == ',';
    }
    tokens.next();
    return names;
  }
}
