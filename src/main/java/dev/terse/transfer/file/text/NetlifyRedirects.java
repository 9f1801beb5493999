package dev.terse.transfer.file.text;

import dev.terse.code.ShortCode;
import dev.terse.destination.Percent;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Netlify's {@code _redirects}: a path, a destination and a status on each line. */
final class NetlifyRedirects extends TextTable {
  private static final Pattern RULE =
      Pattern.compile(
          "/\\S*+\\s++(/|https?://|\\w++=).*|https?://\\S++\\s++\\S++\\s++\\d{3}!?(\\s.*)?");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\*|(^|/):");
  private static final int MAX_SPLAT_CHARS = 2 << 20;

  private final ColumnMap header;

  /** The first rule for all paths under each code. */
  private final Map<String, Splat> splats = new HashMap<>();

  private int splatChars;

  private record Splat(long line, String to) {}

  NetlifyRedirects(TextFile text, Reading reading) throws IOException {
    super(text);
    header =
        new ColumnMap(
                List.of("from", "to", "redirectStatus", "forwardPath"), reading.in(Layout.NETLIFY))
            .checked(0);
    lines(
        (line, words) -> {
          if (words.get(0).endsWith("/*")
              && fault(words) == null
              && splats.putIfAbsent(code(words), new Splat(line, destination(words))) == null) {
            splatChars += 100 + words.get(0).length() + words.get(1).length();
            if (splatChars > MAX_SPLAT_CHARS) {
              throw new UnreadableFile(
                  line, "The rules that end in /* have over 2 MiB together. Split the file.");
            }
          }
        });
  }

  static boolean starts(String start) {
    return RULE.matcher(firstStatement(start)).matches();
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    lines(
        (line, words) -> {
          String fault =
              Optional.ofNullable(fault(words)).or(() -> shadow(line, code(words))).orElse(null);
          if (fault != null) {
            rows.accept(Row.faulty(line, words, fault));
            return;
          }
          // Files often have one rule for /docs and one for /docs/*, which are one link here.
          Splat splat = splats.get(code(words));
          boolean forwards =
              words.get(0).endsWith("/*")
                  || (splat != null
                      && withoutSlash(splat.to()).equals(withoutSlash(destination(words))));
          String to =
              forwards && splat != null && splat.line() > line ? splat.to() : destination(words);
          String from = (words.get(0).startsWith("/") ? "/" : "") + code(words);
          List<String> cells = List.of(from, to, status(words), Boolean.toString(forwards));
          rows.accept(header.row(line, cells, true));
        });
  }

  private static @Nullable String fault(List<String> words) {
    if (words.size() < 2) {
      return "The rule has no destination.";
    } else if (words.size() > 3
        || words.get(1).matches("\\w+=.*")
        || !status(words).matches("\\d{3}")) {
      return "The rule has a condition or matches a query, so it was left out. Add it to the link"
          + " as a rule of Terse's.";
    } else if (!status(words).matches("30[1278]")) {
      return "The rule has the status "
          + status(words)
          + ", and so is no redirect that Terse can make.";
    } else if (words.get(1).startsWith("/")) {
      return "The destination is a path on the same site. Write its whole URL.";
    } else if (PLACEHOLDER.matcher(code(words)).find()
        || (words.get(0).endsWith("/*")
            && (code(words).isEmpty() || !words.get(1).contains(":splat")))) {
      return "The rule has a pattern that Terse cannot express. It takes /code/* with :splat in the"
          + " destination.";
    }
    return null;
  }

  /**
   * Netlify takes the first rule that matches, and Terse the longest code. So a rule that never
   * applied there stays out.
   */
  private Optional<String> shadow(long line, String code) {
    return new ShortCode(0, code)
        .leading().stream()
            .map(above -> splats.get(above.text()))
            .filter(splat -> splat != null && splat.line() < line)
            .findAny()
            .map(
                splat ->
                    "The rule never applied, because the one on line "
                        + splat.line()
                        + " takes its path first.");
  }

  /** A whole URL is left for {@code ShortAddress} to decode. */
  private static String code(List<String> words) {
    String from = withoutSlash(words.get(0).replaceFirst("/\\*$", ""));
    return from.startsWith("/") ? Percent.decode(from.substring(1)) : from;
  }

  private static String destination(List<String> words) {
    String to = words.get(1);
    return to.indexOf(":splat") == to.length() - 6
            && to.endsWith("/:splat")
            && !to.matches(".*[?#].*")
        ? to.replace(":splat", "")
        : to.replace(":splat", "{path}");
  }

  private static String status(List<String> words) {
    return words.size() > 2 ? words.get(2).replace("!", "") : "301";
  }

  private static String withoutSlash(String text) {
    return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }

  private void lines(BiConsumer<Long, List<String>> each) throws IOException {
    text.forEachLine(
        (line, number) -> {
          List<String> words =
              Stream.of(Row.trim(line).split("(?U)\\s+", 20))
                  .takeWhile(word -> !word.isEmpty() && !word.startsWith("#"))
                  .toList();
          if (!words.isEmpty()) {
            each.accept(number, words);
          }
        });
  }
}
