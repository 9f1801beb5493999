package dev.terse.transfer.file.columns;

import dev.terse.link.settings.Setting;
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

  /** A part of a template that depends on whether there is a path. The group is for none. */
  private static final Pattern GO_CHOICE =
      Pattern.compile(
          "<(?:if|with)\\s++\\.Path>(?:(?!<(?:if|with|range|else|end)\\b).)*+(?:<else>((?:(?!\\{\\{).)*+))?<end>"
              .replace("<", "\\{\\{-?\\s*+")
              .replace(">", "\\s*+-?}}"));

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

  /** Kutt's table of links has only the ID of a domain, unless a dump has supplied its host. */
  static void kutt(Map<Column, String> cells) {
    cells.computeIfPresent(
        Column.DOMAIN,
        (column, domain) ->
            domain.matches("\\d+(\\.0)?") ? Column.DOMAIN_ID + " " + domain : domain);
  }

  /**
   * A destination in golink is a Go template. One without an action gets the rest of the path at
   * the end of its whole text, after any query or fragment. If a template chooses by whether there
   * is a path, only its result for the code alone is kept.
   */
  static void golink(Map<Column, String> cells) {
    String template = cells.get(Column.URL);
    if (template == null) {
      return;
    }
    boolean plain = !template.contains("{{");
    String url = GO_APPENDED.matcher(template).replaceFirst("");
    if (GO_CHOICE.matcher(url).find()) {
      url = GO_PATH.matcher(GO_CHOICE.matcher(url).replaceAll("$1")).replaceAll("");
      cells.put(Column.of(Setting.FORWARD_PATH), "false");
      cells.put(Column.PATHS_LEFT_OUT, "true");
    } else if ((plain || !url.equals(template)) && (url.contains("?") || url.contains("#"))) {
      url += plain && url.endsWith("/") ? "{path}" : "{/path}";
    }
    url = GO_PATH.matcher(url).replaceAll("{path}");
    if (url.contains("{{")) {
      throw Problem.invalid(
          "url",
          "is a template that Terse cannot express; it can only insert the rest of the path");
    }
    cells.put(Column.URL, url);
  }
}
