package dev.terse.web.page;

import dev.terse.access.Caller;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.search.Tags;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Reads and writes the text of a tag field. Commas separate its tags, and quotes keep a tag that
 * holds a comma together.
 */
@Component
public record TagText(Tags tags) {
  private static final Pattern TAG =
      Pattern.compile("\\s*+\"((?:[^\"]++|\"\")*+)\"\\s*+(?=,|$)|([^,]+)");

  public static String format(List<?> tags) {
    return tags.stream()
        .map(String::valueOf)
        .map(
            tag ->
                tag.contains(",") || tag.startsWith("\"")
                    ? '"' + tag.replace("\"", "\"\"") + '"'
                    : tag)
        .collect(Collectors.joining(", "));
  }

  /** The tags in a field, each in the spelling that other links have already. */
  public List<String> read(Caller caller, Form form, String field) {
    return meant(caller, field, parse(form.value(field)));
  }

  /**
   * Returns the filter with the tags that its typed ones mean. An address gives a tag with a comma
   * unquoted.
   */
  public LinkQuery resolve(Caller caller, LinkQuery query) {
    Predicate<String> isOneTag =
        text -> text.contains(",") && text.length() <= Setting.MAX_TAG && tags.exists(caller, text);
    Stream<String> typed =
        Stream.ofNullable(query.tag())
            .flatMap(List::stream)
            .flatMap(text -> isOneTag.test(text) ? Stream.of(text) : parse(text));
    return query.with("tag", meant(caller, "tag", typed));
  }

  private List<String> meant(Caller caller, String field, Stream<String> given) {
    List<String> typed =
        given.limit(Setting.MAX_TAGS + 1).map(tag -> Setting.tag(field, tag)).toList();
    if (typed.size() > Setting.MAX_TAGS) {
      throw Problem.invalid(field, "may have at most " + Setting.MAX_TAGS + " items");
    }
    return tags.meantBy(caller, typed);
  }

  private static Stream<String> parse(String text) {
    return TAG.matcher(text)
        .results()
        .map(
            found -> found.group(1) == null ? found.group(2) : found.group(1).replace("\"\"", "\""))
        .map(String::strip)
        .filter(tag -> !tag.isEmpty());
  }
}
