package dev.terse.web.page;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewords the API's messages for the app. It works on their text, because a job's report stores
 * only that.
 */
final class PlainWords {
  private static final String URL = "(?:url|ruleUrl|variant\\d|expiredUrl|rootUrl|notFoundUrl)";

  /**
   * Each pattern is followed by its replacement, on an indented line. All are applied, in order.
   */
  private static final List<Map.Entry<Pattern, String>> REWORDINGS =
      """
      ^<url> (is required|is not a web address|has no host|has nothing after its scheme|must have one of these schemes).*
        Enter a web address, such as https://example.com.
      ^(?:name|host|alias|newTag|newOwner|from|expiresAt|weight\\d) is required.*
        Fill this in.
      ^card\\.title is required.*
        A card needs a title.
      ^card\\.image (is not a web address|has no host|has nothing after its scheme|must have one of these schemes|must start with).*
        Enter the image’s address, which starts with https:// and has up to 2,048 characters.
      ^q may have at most (\\d+) words.*
        Search for up to $1 words.
      ^when needs at least one condition.*
        Choose at least one condition.
      ^when\\.country takes only.*
        Use the English names of countries or their codes, such as Austria or GB.
      ^(?:when\\.)?language takes only.*
        Use the English names of languages or their codes, such as German or pt-BR.
      ^alias is taken.*
        This code is taken. Capital and small letters count as the same.
      ^alias is a reserved word.*
        This word is reserved for Terse’s own pages. Choose another code.
      ^alias starts with a reserved word.*
        The word before the slash is reserved for Terse’s own pages. Choose another one.
      ^owners has a fault in name (\\d+): owner
        Name $1
      ^owners may have at most.*
        List at most 1,000 owners.
      ^staffOnly cannot
        This cannot
      ^alias must not have an empty segment.*
        A code needs a word after each slash, such as team/jobs.
      ^alias lies under a code of another owner.*
        The part before the slash is somebody else’s code. Choose another one.
      ^secret cannot go with alias.*
        A link has either a code that you choose or a long random one. Empty the code, or untick this.
      ^(?:tags|tag|newTag) may (?:have|be given) at most (\\d+).*
        Use at most $1 tags.
      ^tag must be only one.*
        Enter one tag. To follow several, add a webhook for each.
      ^(?:maxVisits|weight\\d) must be (?:from|a whole number).*
        Enter a whole number from 1 to 2 billion.
      ^(?:This page|This request) is not allowed for .* with the role (\\w+)\\.
        Your role, $1, does not allow this. Ask an admin if you need it.
      this instance's own short links
        this server’s own short links
      Or add a first line such as url,alias,title.*
        Or add a first row with the headings URL, Alias and Title.
      ^events must be one or more.*
        Choose at least one event.
      ^split needs.*
        A split test needs two to ten destinations.
      ^password must be at most 72 bytes.*
        This password is too long. Use at most 72 plain letters, or fewer with accents.
      ^color has too little contrast.*
        These colours have too little contrast to scan. Make the code clearly darker than its background.
      ^cursor is not a nextCursor.*
        This address is incomplete. Open the list again.
      ^The URLs in url, rules, split and expiredUrl.*
        This link’s addresses are too long together.
      ^\\S+ needs a key, sent as.*
        Sign in to use this option.
      needs a key, sent as.*
        needs you to sign in.
      must not hold control characters or unpaired surrogates
        has an invisible character that cannot be stored. Type it again
      must be after (startsAt|when\\.from|from)\\b
        must be after the start
      must be before to\\b
        must be before the end
      has a fault in (\\w+ \\d+): (?:url|weight|when\\S*)\\b
        has a fault in $1, which
      (Give its header or number|Name that field) as column\\.url, and the code's as column\\.alias
        Choose the column that holds the destinations
      To keep them, set column\\.alias=.*
        To keep them, choose “Code” for that column.
      map it with an option such as column\\..*
        choose it for that column.
      only if they are mapped, such as with column\\..*
        only if you choose their meaning below.
      \\bset update\\b
        tick “Update”
      \\bSet update\\b
        Tick “Update”
      come out wrong, set encoding
        come out wrong, choose the encoding under “How to read the file”
      Set tab to read another
        Choose another one in the preview
      Set dateOrder to dmy or mdy
        Choose the date order
      or set domain to merge them into one
        or choose a domain to merge them into
      is not the one in shortUrl; correct it, or empty shortUrl
        is not the one in the short URL. Correct it, or empty the short URL
      with this externalId
        with this external ID
      """
          .replace("<url>", URL)
          .transform(PlainWords::rewordings);

  /** What a sentence calls the field that it starts with. */
  private static final Map<String, String> SUBJECTS =
      """
      The address: url ruleUrl variant rootUrl notFoundUrl expiredUrl
      The code: alias code
      A tag: tag tags newTag
      The search: q mentions
      The number of days: retentionDays
      The start: startsAt when.from from createdFrom expiresFrom
      The end: when.until to createdTo expiresTo
      The date: idleSince
      The expiry: expiresAt
      The time: at createdAt
      The visit limit: maxVisits
      The kind of redirect: redirectStatus
      Passing the path on: forwardPath
      Passing parameters on: forwardQuery
      The owner: owner newOwner
      The external ID: externalId
      The replacement: replaceInUrl replaceInUrl.to
      The text to replace: replaceInUrl.from
      The list of rules: rules
      The split test: split
      The list of countries: when.country
      The list of languages: when.language
      The time zone: timeZone
      The short URL: shortUrl secondUrl
      The password: password passwordHash hasPassword
      The colour: color
      The number of links: links
      The number of attempts: attempts
      The number of clicks: clicks botClicks
      The file: apple-app-site-association assetlinks.json security.txt
      Part of this page’s address: id cursor by sort range
      """
          .lines()
          .map(line -> line.split(": ", 2))
          .flatMap(
              cells -> Stream.of(cells[1].split(" ", -1)).map(field -> Map.entry(field, cells[0])))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  /** Only a message that starts with a field's name starts with a small letter. */
  private static final Pattern FIELD = Pattern.compile("^([a-z][\\w.-]*?)\\d? ");

  private PlainWords() {}

  static String of(String detail) {
    String text = detail;
    for (Map.Entry<Pattern, String> rewording : REWORDINGS) {
      text = rewording.getKey().matcher(text).replaceFirst(rewording.getValue());
    }
    return FIELD.matcher(text).replaceFirst(field -> subject(field.group(1)) + " ");
  }

  private static String subject(String field) {
    String words = field.replaceAll("(?=\\p{Lu})|[._]", " ").toLowerCase(Locale.ROOT);
    return SUBJECTS.getOrDefault(field, field.equals("the") ? "The" : "The " + words);
  }

  private static List<Map.Entry<Pattern, String>> rewordings(String table) {
    return Stream.of(table.split("\n(?! )", 0))
        .map(pair -> pair.split("\n +", 2))
        .map(pair -> Map.entry(Pattern.compile(pair[0]), pair[1]))
        .toList();
  }
}
