package dev.terse.transfer.file.columns;

import dev.terse.platform.http.Problem;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The changes to a row's cells that a {@link Layout} cannot state as data. */
final class Adapters {
  private static final Pattern GO_PATH =
      Pattern.compile(
          "\\{\\{-?\\s*+(?:(?:Path|Query)Escape\\s++\\.Path|\\.Path(?:\\s*+\\|\\s*+(?:Path|Query)Escape)?)\\s*+-?}}");
  private static final Pattern GO_APPENDED =
      Pattern.compile(
          "\\{\\{\\s*+(?:with \\.Path\\s*+}}/\\{\\{\\s*+\\.|if"
              + " \\.Path\\s*+}}/\\{\\{\\s*+\\.Path)\\s*+}}\\{\\{\\s*+end\\s*+}}$");
  private static final Pattern BARE_HOST = Pattern.compile("(?i)(?:https?://)?([^/]++)(/|/_root)?");

  private Adapters() {}

  /** Dub calls a domain's root {@code _root}, or gives a short link with no path. */
  static void dub(Map<Column, String> cells) {
    Matcher host = BARE_HOST.matcher(cells.getOrDefault(Column.SHORT_URL, ""));
    boolean bare = host.matches() && host.group(1).contains(".");
    if (cells.containsKey(Column.CODE) ? cells.get(Column.CODE).equals("_root") : bare) {
      cells.put(Column.CODE, "/");
      cells.remove(Column.SHORT_URL);
      if (bare) {
        cells.putIfAbsent(Column.DOMAIN, host.group(1));
      }
    }
  }

  /**
   * A destination in golink may be a Go template. Only those that insert the rest of the path have
   * a match in Terse.
   */
  static void golink(Map<Column, String> cells) {
    String url =
        cells.computeIfPresent(
            Column.URL,
            (column, template) ->
                GO_PATH
                    .matcher(GO_APPENDED.matcher(template).replaceFirst(""))
                    .replaceAll("{path}"));
    if (url != null && url.contains("{{")) {
      throw Problem.invalid(
          "url",
          "is a template that Terse cannot express; it can only insert the rest of the path");
    }
  }
}
