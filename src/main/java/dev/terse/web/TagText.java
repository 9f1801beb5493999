package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.search.Tags;
import dev.terse.link.settings.Setting;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Several tags in one text field. Commas separate them, and quotes keep a tag that holds a comma
 * together.
 */
final class TagText {
  private static final Pattern TAG =
      Pattern.compile("\\s*+\"((?:[^\"]++|\"\")*+)\"\\s*+(?=,|$)|([^,]+)");

  private TagText() {}

  static List<String> parse(String text) {
    return TAG.matcher(text)
        .results()
        .map(
            found -> found.group(1) == null ? found.group(2) : found.group(1).replace("\"\"", "\""))
        .map(String::strip)
        .filter(tag -> !tag.isEmpty())
        .toList();
  }

  static String format(List<?> tags) {
    return tags.stream()
        .map(String::valueOf)
        .map(
            tag ->
                tag.contains(",") || tag.startsWith("\"")
                    ? '"' + tag.replace("\"", "\"\"") + '"'
                    : tag)
        .collect(Collectors.joining(", "));
  }

  /** Returns the filter with the tags that its typed ones mean. */
  static LinkQuery resolve(LinkQuery query, Tags tags, Caller caller) {
    Predicate<String> isOneTag =
        text -> text.contains(",") && text.length() <= Setting.MAX_TAG && tags.exists(caller, text);
    List<String> meant =
        Stream.ofNullable(query.tag())
            .flatMap(List::stream)
            .flatMap(text -> isOneTag.test(text) ? Stream.of(text) : parse(text).stream())
            .limit(Setting.MAX_TAGS + 1)
            .map(typed -> tags.meantBy(caller, typed))
            .toList();
    return query.with("tag", meant);
  }
}
