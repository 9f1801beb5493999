package dev.terse.link;

import static dev.terse.code.ShortCode.isAscii;

import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.destination.Hosts;
import dev.terse.destination.Percent;
import dev.terse.link.settings.LinkSettings;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that search needs beyond a link's first code and its destination, of which the database
 * folds only ASCII.
 */
public final class SearchText {
  /**
   * The condition on a row whose text the first release wrote, and which needs its accents dropped
   * or its host decoded. Today's text ends in a tab, which that release never wrote there.
   */
  public static final String OUTDATED =
      "(words ~ '[^\\x01-\\x7f]' or url like '%xn--%') and right(coalesce(words, ''), 1) <> chr(9)";

  private static final int SEARCHED_URL_LENGTH = 1024;
  private static final Pattern ACCENT = Pattern.compile("\\p{InCombiningDiacriticalMarks}");

  private SearchText() {}

  /**
   * The first line has the codes and the title. The rest has the URLs, which are hidden from some
   * who search.
   */
  static @Nullable String of(List<Code> codes, LinkSettings settings) {
    StringBuilder words = new StringBuilder();
    for (int i = 0; i < codes.size(); i++) {
      if (i > 0 || !isAscii(codes.get(i).text())) {
        add(words, codes.get(i).text());
      }
    }
    if (settings.title() != null) {
      add(words, settings.title());
    }
    List<String> urls = settings.urls();
    for (int i = 0; i < urls.size(); i++) {
      String searched =
          urls.get(i).substring(0, Math.min(urls.get(i).length(), SEARCHED_URL_LENGTH));
      String host = Destination.hostNameOf(searched);
      String readable =
          Percent.decode(
                  searched.contains("xn--")
                      ? searched.replace(host, Hosts.readable(host))
                      : searched)
              .replace('\0', ' ');
      if (i > 0) {
        add(words.append('\n'), searched);
      }
      if (!readable.equals(searched)) {
        add(words.append('\n'), readable);
      }
    }
    return words.isEmpty() && !settings.url().contains("xn--")
        ? null
        : words.append('\t').toString();
  }

  /** Keeps the accented form too, which a node of the first release searches for. */
  private static void add(StringBuilder words, String text) {
    String folded = ShortCode.fold(text);
    String plain = withoutAccents(folded);
    words.append(folded).append(' ').append(plain.equals(folded) ? "" : plain + " ");
  }

  /**
   * Takes text whose letter case is folded. Unicode does not treat the strokes and the missing dot
   * of four letters as accents.
   */
  public static String withoutAccents(String text) {
    return isAscii(text)
        ? text
        : ShortCode.compose(
                ACCENT.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll(""))
            .replace('ı', 'i')
            .replace('ø', 'o')
            .replace('ł', 'l')
            .replace('đ', 'd');
  }
}
