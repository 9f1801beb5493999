package dev.terse.transfer.file.columns;

import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The two columns of a list of redirects. Their headers count only as a pair, because alone they
 * mean other things: "Source" is also a campaign's, and "From" may be a date.
 *
 * @param from the position of the old address, which is the code
 * @param to the position of the destination
 */
record RedirectList(int from, int to) {
  private static final List<List<Pattern>> PAIRS =
      Stream.of(
              "(redirect)?from<url>? (redirect)?to<url>?",
              "old new",
              "source|src|origin dest|destination|target",
              "(source|src|old|from|request)<url>|path"
                  + " (dest|destination|target|new|to|redirect|redirectto)<url>?",
              "original<url>?|address redirect(to|to<url>|<url>)")
          .map(pair -> pair.replace("<url>", "(url|uri|path|link|page|address)"))
          .map(pair -> Stream.of(pair.split(" ", 2)).map(Pattern::compile).toList())
          .toList();

  private static final Pattern WILDCARD = Pattern.compile("\\*|/:|\\.\\+|\\$$");

  /** Takes a header's normalised names. A sheet with a medium is about campaigns. */
  static Optional<RedirectList> in(List<String> names) {
    return PAIRS.stream()
        .map(pair -> new RedirectList(find(names, pair.get(0)), find(names, pair.get(1))))
        .filter(list -> list.from >= 0 && list.to >= 0 && !names.contains("medium"))
        .findFirst();
  }

  private static int find(List<String> names, Pattern name) {
    return IntStream.range(0, names.size())
        .filter(at -> name.matcher(names.get(at)).matches())
        .findFirst()
        .orElse(-1);
  }

  /** In such a list, an old address may be a pattern, and a status is usually HTTP's. */
  static void adapt(Map<Column, String> cells) {
    if (WILDCARD.matcher(cells.getOrDefault(Column.CODE, "")).find()) {
      throw Problem.invalid("The old address is a pattern, which Terse cannot express.");
    }
    if (cells.getOrDefault(Column.STATUS, "").matches("\\d{3}(\\.0)?")) {
      cells.put(Column.of(Setting.REDIRECT_STATUS), cells.remove(Column.STATUS));
    }
  }
}
