package dev.terse.transfer.file.text;

import dev.terse.code.ShortCode;
import dev.terse.destination.Percent;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Netlify's {@code _redirects}: a path, a destination and a status on each line. */
final class NetlifyRedirects extends TextTable {
  private static final Pattern RULE =
      Pattern.compile(
          "(?U)%s\\s++\\S.*|https?://\\S++(?<![,;|])( ++|\\s++(?=\\S++\\s++\\d{3}\\b))(/|https?://).*"
              .formatted(RULE_PATH));
  private static final Pattern PLACEHOLDER = Pattern.compile("\\*|(^|/):");

  private static final int MAX_SPLAT_CHARS = 2 << 20;

  private final ColumnMap header;

  /** The first rule for all paths under each code. */
  private final Map<String, Splat> splats = new HashMap<>();

  private int splatChars;

  /** A rule whose path ends in {@code /*}. It forwards that part if it has {@code :splat}. */
  private record Splat(long line, String to, boolean forwards) {
    Splat(long line, List<String> words) {
      this(line, destination(words), words.get(1).contains(":splat"));
    }

    boolean leadsTo(String other) {
      return withoutSlash(to).equals(withoutSlash(other));
    }
  }

  NetlifyRedirects(TextFile text, Reading reading) throws IOException {
    super(text);
    header =
        new ColumnMap(
                List.of("from", "to", "redirectStatus", "forwardPath"), reading.in(Layout.NETLIFY))
            .checked(0);
    lines(
        (line, words) -> {
          if (isSplat(words)
              && fault(words) == null
              && splats.putIfAbsent(code(words), new Splat(line, words)) == null) {
            splatChars += 100 + words.get(0).length() + words.get(1).length();
            if (splatChars > MAX_SPLAT_CHARS) {
              throw new UnreadableFile(
                  line, "The rules that end in /* have over 2 MiB together. Split the file.");
            }
          }
        });
  }

  static boolean isRule(String line) {
    return RULE.matcher(line).matches();
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public void read(Consumer<Row> rows) throws IOException {
    Set<String> decided = new HashSet<>();
    lines(
        (line, words) ->
            rows.accept(
                Optional.ofNullable(fault(words))
                    .or(() -> shadow(line, code(words)))
                    .map(fault -> Row.faulty(line, words, fault))
                    .orElseGet(() -> row(line, words, decided))));
  }

  /**
   * Files often have one rule for /docs and one for /docs/*, which are one link here. If they
   * disagree, the first one gives the destination.
   *
   * @param decided the codes whose own rule has disagreed with a later one for the paths below
   */
  private Row row(long line, List<String> words, Set<String> decided) {
    String code = code(words);
    if (code.isEmpty()) {
      // For the domain as a whole, a path is filled in only where a placeholder stands.
      return row(line, words, words.get(0), words.get(1).replace(":splat", "{path}"), false);
    } else if (isSplat(words) && decided.contains(code)) {
      return Row.faulty(
          line,
          words,
          "The paths below /%s cannot be expressed, because an earlier rule gives that code another destination."
              .formatted(StringUtils.truncate(code, ShortCode.MAX_LENGTH)));
    }
    Splat splat = isSplat(words) ? new Splat(line, words) : splats.get(code);
    boolean agrees = splat != null && splat.leadsTo(destination(words));
    if (splat != null && !agrees && splat.line() > line) {
      decided.add(code);
    }
    String from = words.get(0).replaceFirst("/\\*$", "");
    if (splat != null && agrees && isForwarded(splat)) {
      return row(line, words, from, splat.to(), true);
    }
    Row bare = row(line, words, from, destination(words), false);
    return splat == null || splat.line() < line || (agrees && !isSplat(words))
        ? bare
        : bare.with(Column.PATHS_LEFT_OUT, "true");
  }

  /** A rule that leads to another code of the site forwards paths only if that code does. */
  private boolean isForwarded(Splat splat) {
    Splat last = splat.to().startsWith("/") ? splats.get(code(List.of(splat.to()))) : splat;
    return splat.forwards() && last != null && last.forwards();
  }

  private Row row(long line, List<String> words, String from, String to, boolean forwards) {
    return header.row(line, List.of(from, to, status(words), Boolean.toString(forwards)), true);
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
    } else if (code(words).matches("https?://[^/]++")) {
      return "The rule is for a whole host. Register that domain, and set its rootUrl or"
          + " notFoundUrl.";
    }
    return PLACEHOLDER.matcher(code(words)).find()
        ? "The rule has a pattern that Terse cannot express. It takes only /* at the end of a path."
        : null;
  }

  private static boolean isSplat(List<String> words) {
    return words.get(0).endsWith("/*");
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

  /** The path without its slashes and its {@code /*}, by which rules are compared. */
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
