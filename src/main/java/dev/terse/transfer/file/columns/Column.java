package dev.terse.transfer.file.columns;

import static java.util.Objects.requireNonNull;

import dev.terse.destination.Campaign;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/**
 * What a column can hold.
 *
 * @param name the field's name in the API and in exports
 */
public record Column(String name) {
  /**
   * The headers that each column goes by, the surest first. An earlier column gets a shared header.
   */
  private static final Map<Column, List<String>> HEADERS = new LinkedHashMap<>();

  /** Headers that count only where no surer one is left, because they often mean something else. */
  private static final Map<Column, List<String>> WEAKER_HEADERS = new HashMap<>();

  /** Kutt's header for the number of a link's domain. */
  public static final String DOMAIN_ID = "domain_id";

  private static final Pattern CAPITAL = Pattern.compile("\\p{Lu}");

  public static final Column URL =
      known(
          "url",
          "longurl longlink destinationurl destination targeturl target originalurl original"
              + " fullurl redirectto redirecturl url link address website");
  public static final Column CODE =
      known(
          "code", "shortcode code alias customalias keyword slug customslug slashtag backhalf key");
  public static final Column SHORT_URL =
      known("shortUrl", "shorturl shortlink bitlink short link url");
  public static final Column SECOND_URL =
      known("secondUrl", "customlink custombitlink custombitlinks");
  public static final Column OTHER_CODES = known("otherCodes", "othercodes");
  public static final Column DOMAIN = known("domain", "domain shortdomain");
  public static final Column TITLE = known("title", "title description name");
  public static final Column TAGS = known("tags", "tags tag labels");
  public static final Column CREATED_AT =
      known("createdAt", "createdat datecreated created creationdate createdon timestamp date");
  public static final Column CLICKS =
      known(
          "clicks", "clicks totalclicks clickcount visits visitcount visitscount hits engagements");
  public static final Column BOT_CLICKS = known("botClicks", "botclicks");
  public static final Column LAST_CLICKED_AT = known("lastClickedAt", "lastclickedat");
  public static final Column STARTS_AT = known("startsAt", "startsat validsince validfrom");
  public static final Column EXPIRES_AT =
      known(
          "expiresAt",
          "expiresat expirein validuntil expires expiry expirydate expirationdate expiration"
              + " expirytime");
  static final Column MAX_VISITS = known("maxVisits", "maxvisits maxclicks visitlimit");
  public static final Column VISITS_SPENT = known("visitsSpent", "visitsspent");
  public static final Column PASSWORD = known("password", "password");
  public static final Column HAS_PASSWORD = known("hasPassword", "haspassword passwordprotected");
  public static final Column PASSWORD_HASH = known("passwordHash", "passwordhash");
  public static final Column IGNORE_CASE = known("ignoreCase", "ignorecase");
  public static final Column DISABLED = known("disabled", "disabled banned isdisabled");
  public static final Column DISABLED_AT = known("disabledAt", "disabledat");
  public static final Column ENABLED = known("enabled", "");
  public static final Column SECRET_KEY = known("secretKey", "");
  public static final Column DELETED = known("deleted", "deleted");
  public static final Column STATUS = known("status", "status");

  /**
   * No file has this column. A layout fills it where the product also redirected the paths below a
   * code, in a way that Terse cannot express.
   */
  public static final Column PATHS_LEFT_OUT = new Column("pathsLeftOut");

  /**
   * These are read only if the caller maps them, since many files repeat what the destination
   * holds.
   */
  public static final List<Column> UTM =
      Campaign.PARAMETERS.stream().map(name -> known(name, "")).toList();

  static {
    String custom = "customshorturl customshortlink customurl vanityurl brandedlink";
    WEAKER_HEADERS.put(SECOND_URL, List.of(custom.split(" ", -1)));
    WEAKER_HEADERS.put(
        CODE,
        List.of(
            (custom
                    + " tinyurl tinylink shortenedurl shortenedlink shortpath urlpath path"
                    + " customcode custompath shortname shortid shortkey golink vanity ending"
                    + " customending")
                .split(" ", -1)));
    // Every other setting goes by its own name.
    Setting.all()
        .forEach(setting -> HEADERS.putIfAbsent(of(setting), List.of(normalise(setting.name()))));
  }

  private static final Set<String> OBJECT_HEADERS =
      Stream.concat(
              Stream.of(OTHER_CODES.name),
              Setting.all().stream().filter(setting -> setting.kind().isJson()).map(Setting::name))
          .map(Column::normalise)
          .collect(Collectors.toSet());

  private static Column known(String name, String headers) {
    HEADERS.put(new Column(name), headers.isEmpty() ? List.of() : List.of(headers.split(" ", -1)));
    return new Column(name);
  }

  public static Column of(Setting<?> setting) {
    return new Column(setting.name());
  }

  public static List<Column> all() {
    return List.copyOf(HEADERS.keySet());
  }

  /** The fields that a column can be mapped to. */
  public static List<String> fields() {
    return all().stream().map(Column::field).toList();
  }

  static Column named(String field) {
    return all().stream()
        .filter(column -> column.field().equals(field) || column.name.equals(field))
        .findAny()
        .orElseThrow(
            () ->
                Problem.invalid(
                    Reading.COLUMN + StringUtils.truncate(field),
                    "names no field; those are " + String.join(", ", fields())));
  }

  /** The name in parameters and reports, where a code is an alias as in a request. */
  public String field() {
    return equals(CODE) ? "alias" : name;
  }

  public List<String> headers() {
    return requireNonNull(HEADERS.get(this));
  }

  List<String> weakerHeaders() {
    return WEAKER_HEADERS.getOrDefault(this, List.of());
  }

  /** Returns a header's cell without its letter case, spaces and punctuation. */
  public static String normalise(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "");
  }

  /** Whether a header is that of a column whose cells are JSON objects, or arrays of them. */
  public static boolean holdsObjects(String header) {
    return OBJECT_HEADERS.contains(normalise(header));
  }

  /** The name in words, such as "created at". */
  public String label() {
    return CAPITAL.matcher(name).replaceAll(" $0").toLowerCase(Locale.ROOT);
  }
}
