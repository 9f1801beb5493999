package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an nginx {@code map} on the request's path, or of a file that such a map includes.
 */
final class NginxMap extends TextTable {
  private static final Pattern START =
      Pattern.compile("(?m)^[ \\t]*+map[ \\t]++\"?\\$\\S++[ \\t]++\\$\\w++\\s*+\\{");
  private static final Pattern ENTRY =
      Pattern.compile(
          "(hostnames|volatile);.*|([\"']?(%s|~\\S*+)|default|include)\\s++(\"[^\"]*+\"|[^\\s;]++)\\s*+;([\\s#].*)?"
              .formatted(RULE_PATH));

  /** These statements of a map are no entries, and redirect nothing. */
  private static final Pattern NO_ENTRY = Pattern.compile("|hostnames|volatile|default 0?");

  private static final Pattern TOKEN =
      Pattern.compile(
          "#.*|[;{}]|\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:[^'\\\\]++|\\\\.)*+)'|(?:\\$\\{|[^\\s;{])++");

  private final ColumnMap header;
  private final boolean included;

  /** The first line with a URL outside the maps that are read, or 0. */
  private long firstUnread;

  NginxMap(TextFile text, Reading reading) throws IOException {
    super(text);
    header = new ColumnMap(List.of("from", "to"), reading.in(Layout.NGINX)).checked(0);
    included = !opensIn(text.start());
  }

  static boolean opensIn(String start) {
    return START.matcher(start).find();
  }

  static boolean isEntry(String line) {
    return ENTRY.matcher(line).matches();
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>(text.remarks());
    remarks.add("A map does not say which status nginx sent, so these links redirect with 302.");
    if (firstUnread > 0) {
      remarks.add(
          "Only maps on the request's path are read. The first address elsewhere is on line "
              + firstUnread
              + ".");
    }
    return remarks;
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    List<String> words = new ArrayList<>();
    boolean inMap = included;
    long first = 0;
    long last = 0;
    try (BufferedReader reader = text.open()) {
      long number = 0;
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        number++;
        for (Matcher token = TOKEN.matcher(line);
            token.find() && !token.group().startsWith("#"); ) {
          String text = token.group();
          boolean symbol = text.length() == 1 && "{};".contains(text);
          // An entry that lacks its semicolon must not take the next line's with it.
          if (inMap && (symbol || (words.size() > 1 && number > last))) {
            entry(first, List.copyOf(words), text.equals(";")).ifPresent(rows);
            words.clear();
          }
          if (symbol) {
            inMap = text.equals(";") ? inMap : included || (text.equals("{") && opensMap(words));
            words.clear();
          } else if (words.size() < 4) {
            first = words.isEmpty() ? number : first;
            String quoted = token.group(1) == null ? token.group(2) : token.group(1);
            words.add(quoted == null ? text : quoted.replaceAll("\\\\([\"'\\\\])", "$1"));
          }
          last = number;
          if (!inMap && firstUnread == 0 && text.contains("://")) {
            firstUnread = number;
          }
        }
      }
    }
    if (!words.isEmpty() || (inMap && !included)) {
      throw new UnreadableFile(first, "The map ends without its ; or }, so it is cut short.");
    }
  }

  private static boolean opensMap(List<String> words) {
    return words.size() == 3
        && words.get(0).equals("map")
        && words.get(1).matches(".*(uri|path).*");
  }

  /** The default answers every other path, as Netlify's {@code /*} does. */
  private Optional<Row> entry(long line, List<String> words, boolean ended) {
    if (NO_ENTRY.matcher(String.join(" ", words)).matches()) {
      return Optional.empty();
    }
    String fault = ended ? fault(words) : "The entry does not end in a semicolon.";
    String path = words.get(0).equals("default") ? "/*" : words.get(0);
    return Optional.of(
        fault == null
            ? header.row(line, List.of(path, words.get(1)), true)
            : Row.faulty(line, words, fault));
  }

  private static @Nullable String fault(List<String> words) {
    if (words.size() > 2) {
      return "The entry has more than a path and a destination. Is a semicolon missing?";
    } else if (words.size() < 2 || words.get(1).matches("0?")) {
      return "The entry has no destination.";
    } else if (words.get(0).equals("include")) {
      return "An included file is not read. Import it on its own.";
    } else if (words.get(0).startsWith("~")) {
      return "The entry is a regular expression, which Terse cannot express.";
    }
    return words.get(1).contains("$")
        ? "The destination holds an nginx variable, which Terse cannot fill in."
        : null;
  }
}
