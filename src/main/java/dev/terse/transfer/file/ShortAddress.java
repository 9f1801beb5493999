package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.destination.Percent;
import dev.terse.link.Code;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Where a row says that its link was. No code holds a percent sign, so one in a cell starts an
 * escape.
 *
 * @param host null if the row does not say
 * @param code null if the row has none
 */
record ShortAddress(@Nullable String host, @Nullable String code) {
  private static final Pattern URL =
      Pattern.compile("(?i)(?:https?://([^/]++)|([^/]+\\.[^/]++))/(.*)");

  /**
   * How a cell in a column of codes begins if it is a whole short URL. Another is a code with
   * slashes, such as v1.2/notes.
   */
  private static final Pattern HOST =
      Pattern.compile("(?i)https?://|[^/]+\\.(\\p{L}{2,}|xn--[\\w-]+|\\d+\\.\\d+\\.\\d+)(:\\d+)?/");

  private static final Pattern BETWEEN_URLS =
      Pattern.compile("[,;|\\s]{1,5}(?=https?://|[\\w.-]{3,100}/)");

  /** The punctuation of a JSON array, which Bitly's API gives. */
  private static final Pattern JSON_ARRAY = Pattern.compile("^\\[|\"|]$");

  private static final int MAX_URL = 2000;
  private static final Pattern AROUND_HOST = Pattern.compile("^https?://|(:\\d+)?/?$");

  /**
   * The address of the row's link, and then any other that it has. A custom one, as Bitly gives,
   * goes first.
   */
  static List<ShortAddress> of(Row row, Layout layout) {
    ShortAddress inUrl = parse(row.get(Column.SHORT_URL));
    ShortAddress inCode = inCodeColumn(row.get(Column.CODE), layout, inUrl);
    String host = row.get(Column.DOMAIN);
    if (layout != Layout.TERSE && (host == null || host.equalsIgnoreCase("default"))) {
      host = inUrl.host == null ? inCode.host : inUrl.host;
    }
    ShortAddress first =
        new ShortAddress(bare(host), inCode.code == null ? inUrl.code : inCode.code);

    String second = row.get(Column.SECOND_URL);
    String custom = second == null ? "" : JSON_ARRAY.matcher(second).replaceAll("");
    if (custom.isEmpty()) {
      return first.code == null || row.get(Column.SECRET_KEY) == null
          ? List.of(first)
          : List.of(new ShortAddress(first.host, first.code + "/" + row.get(Column.SECRET_KEY)));
    }
    Stream<ShortAddress> others =
        Stream.of(BETWEEN_URLS.split(custom, Code.MAX_CODES))
            .map(ShortAddress::parse)
            .map(other -> other.host == null ? new ShortAddress(first.host, other.code) : other);
    return Stream.concat(others, Stream.of(first).filter(address -> address.code != null))
        .distinct()
        .toList();
  }

  /**
   * Whether the row's short URL, if it has one, ends in its code. A spreadsheet may have turned the
   * code 007 into 7.
   */
  static boolean isConsistent(Row row) {
    String url = row.get(Column.SHORT_URL);
    return url == null
        || row.get(Column.CODE) == null
        || Percent.decode(url).endsWith("/" + row.get(Column.CODE));
  }

  boolean hasSlash() {
    return code != null && code.contains("/");
  }

  private static ShortAddress inCodeColumn(
      @Nullable String cell, Layout layout, ShortAddress inUrl) {
    if (cell == null || layout == Layout.TERSE || cell.equals(inUrl.code)) {
      return new ShortAddress(null, cell);
    }
    return cell.length() <= MAX_URL && HOST.matcher(cell).lookingAt()
        ? parse(cell)
        : new ShortAddress(null, withoutOuterSlashes(Percent.decode(cell)));
  }

  static String withoutOuterSlashes(String code) {
    String rest = code.substring(code.startsWith("/") ? 1 : 0);
    return rest.endsWith("/") ? rest.substring(0, rest.length() - 1) : rest;
  }

  /** Reads a short URL, or a code with or without slashes around it. */
  private static ShortAddress parse(@Nullable String text) {
    if (text == null) {
      return new ShortAddress(null, null);
    }
    Matcher url = URL.matcher(text.length() > MAX_URL ? "" : text);
    boolean whole = url.matches() && !url.group(3).isEmpty();
    String code = Percent.decode(whole ? url.group(3) : text);
    return new ShortAddress(
        whole ? bare(requireNonNullElse(url.group(1), url.group(2))) : null,
        withoutOuterSlashes(code));
  }

  /** A text that is too long for a host is cut, because the survey keeps every host of a file. */
  static @Nullable String bare(@Nullable String host) {
    if (host == null) {
      return null;
    }
    String text = StringUtils.truncate(host, 300).toLowerCase(Locale.ROOT);
    return text.contains(":") || text.contains("/")
        ? AROUND_HOST.matcher(text).replaceAll("")
        : text;
  }
}
