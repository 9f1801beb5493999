package dev.terse.transfer.file.text;

import dev.terse.destination.Percent;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of an nginx {@code map} on the request's path, or of a file that such a map includes.
 */
final class NginxMap extends TextTable {
  private static final Pattern START =
      Pattern.compile("(?m)^[ \\t]*+map[ \\t]++\"?\\$\\S++[ \\t]++\\$\\w++\\s*+\\{");
  private static final Pattern ENTRY =
      Pattern.compile("[\"']?[/~]\\S*+\\s++[\"']?https?://[^\\s;]++(;\\s*+(#.*)?|\\s++;)");
  private static final Pattern TOKEN =
      Pattern.compile(
          "#.*|[;{}]|\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:[^'\\\\]++|\\\\.)*+)'|(?:\\$\\{|[^\\s;{])++");

  private final ColumnMap header;
  private final boolean included;

  NginxMap(TextFile text, Reading reading) throws IOException {
    super(text);
    header = new ColumnMap(List.of("from", "to"), reading.in(Layout.NGINX)).checked(0);
    included = !START.matcher(text.start()).find();
  }

  static boolean starts(String start) {
    return START.matcher(start).find() || ENTRY.matcher(firstStatement(start)).matches();
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public List<String> remarks() {
    return Stream.concat(
            text.remarks().stream(),
            Stream.of(
                "A map does not say which status nginx sent, so these links redirect with 302."))
        .toList();
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    List<String> words = new ArrayList<>();
    boolean inMap = included;
    long first = 0;
    try (BufferedReader reader = text.open()) {
      long number = 0;
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        number++;
        for (Matcher token = TOKEN.matcher(line);
            token.find() && !token.group().startsWith("#"); ) {
          if (token.group().matches("[{}]")) {
            inMap =
                included
                    || (token.group().equals("{")
                        && words.size() == 3
                        && words.get(0).equals("map")
                        && words.get(1).matches(".*(uri|path).*"));
            words.clear();
          } else if (token.group().equals(";")) {
            if (inMap) {
              entry(first, List.copyOf(words)).ifPresent(rows);
            }
            words.clear();
          } else if (words.size() < 4) {
            first = words.isEmpty() ? number : first;
            String quoted = token.group(1) == null ? token.group(2) : token.group(1);
            words.add(quoted == null ? token.group() : quoted.replaceAll("\\\\([\"'\\\\])", "$1"));
          }
        }
      }
    }
    if (!words.isEmpty() || (inMap && !included)) {
      throw new UnreadableFile(first, "The map ends without its ; or }, so it is cut short.");
    }
  }

  private Optional<Row> entry(long line, List<String> words) {
    if (words.size() < 2 || (words.size() == 2 && words.get(1).matches("0?"))) {
      // Such as "hostnames;" or an empty default, which redirect nothing.
      return Optional.empty();
    }
    String fault = fault(words);
    return Optional.of(
        fault == null
            ? header.row(line, List.of(Percent.decode(words.get(0)), words.get(1)), true)
            : Row.faulty(line, words, fault));
  }

  private static @Nullable String fault(List<String> words) {
    if (words.size() > 2) {
      return "The entry has more than a path and a destination. Is a semicolon missing?";
    } else if (words.get(0).equals("default")) {
      return "The default is no link. Set it as the domain's notFoundUrl.";
    } else if (words.get(0).equals("include")) {
      return "An included file is not read. Import it on its own.";
    } else if (words.get(0).startsWith("~")) {
      return "The entry is a regular expression, which Terse cannot express.";
    } else if (words.get(1).contains("$")) {
      return "The destination holds an nginx variable, which Terse cannot fill in.";
    }
    return words.get(1).startsWith("/")
        ? "The destination is a path on the same site. Write its whole URL."
        : null;
  }
}
