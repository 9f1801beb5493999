package dev.terse.link.settings;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import java.net.URL;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The table of a link's settings. Requests, forms, command flags, files, history and the OpenAPI
 * document are all derived from it. Each setting is also a component of {@link LinkSettings}.
 */
public final class Setting<T> {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}+");

  public static final int MAX_TITLE = 500;
  public static final int MAX_TAGS = 20;
  public static final int MAX_TAG = 64;

  public static final Setting<String> URL =
      new Setting<>("url", Kind.TEXT, "", LinkSettings::url, url -> url)
          .described("Destination", "The destination, up to 65,536 bytes once encoded.");
  public static final Setting<String> TITLE =
      new Setting<>("title", Kind.TEXT, null, LinkSettings::title, Setting::title)
          .described("Title", "A title to find the link by.");
  public static final Setting<List<String>> TAGS =
      new Setting<List<String>>("tags", Kind.TEXTS, List.of(), LinkSettings::tags, Setting::tags)
          .described("Tags", "Up to 20 tags, of up to 64 characters each.");
  public static final Setting<Instant> STARTS_AT =
      time("startsAt", LinkSettings::startsAt).described("Starts", "When the link starts to work.");
  public static final Setting<Instant> EXPIRES_AT =
      time("expiresAt", LinkSettings::expiresAt)
          .described("Expires", "When the link stops working.");
  public static final Setting<Integer> MAX_VISITS =
      new Setting<>("maxVisits", Kind.NUMBER, null, LinkSettings::maxVisits, Setting::maxVisits)
          .described("Visit limit", "How often the link may be opened.");

  /** A {@link LinkPatch} holds the password itself, and {@link LinkSettings} holds its hash. */
  public static final Setting<String> PASSWORD =
      new Setting<>("password", Kind.TEXT, null, LinkSettings::passwordHash, Passwords::checkHash)
          .described("Password", "What visitors must type, up to 72 bytes.");

  public static final Setting<Integer> REDIRECT_STATUS =
      new Setting<>(
              "redirectStatus", Kind.NUMBER, 302, LinkSettings::redirectStatus, Setting::status)
          .described("Redirect", "301, 302 (default), 307 or 308.");
  public static final Setting<Boolean> FORWARD_QUERY =
      flag("forwardQuery", LinkSettings::forwardQuery)
          .described("Passes the query on", "Append the visitor's query to the destination's.");
  public static final Setting<Boolean> DISABLED =
      flag("disabled", LinkSettings::disabled).described("Disabled", "Answer visits with 410.");
  public static final Setting<String> OWNER =
      new Setting<>(
              "owner", Kind.TEXT, "", LinkSettings::owner, name -> Input.line("owner", name, 100))
          .described("Owner", "Only an admin or a manager can give a link to another owner.");
  public static final Setting<Boolean> FORWARD_PATH =
      flag("forwardPath", LinkSettings::forwardPath)
          .described(
              "Passes the path on",
              "Add the rest of the visitor's path to the destination, or put it in place of"
                  + " {path}.");
  public static final Setting<Boolean> CONFIRM =
      flag("confirm", LinkSettings::confirm)
          .described(
              "Asks to continue",
              "Show every visitor a Continue button, which mail scanners do not press.");
  public static final Setting<String> EXPIRED_URL =
      new Setting<>("expiredUrl", Kind.TEXT, null, LinkSettings::expiredUrl, url -> url)
          .described("After expiry", "Where visitors go once the link has expired or is used up.");
  public static final Setting<List<Rule>> RULES =
      new Setting<List<Rule>>("rules", Kind.OBJECTS, List.of(), LinkSettings::rules, Rule::check)
          .ofRecords(Rule.class, Rule::read)
          .described(
              "Rules", "Up to 20 rules. The first that matches the visitor gives the destination.");
  public static final Setting<List<Variant>> SPLIT =
      new Setting<List<Variant>>(
              "split", Kind.OBJECTS, List.of(), LinkSettings::split, Variant::check)
          .ofRecords(Variant.class, Variant::read)
          .described(
              "Split test", "2 to 10 weighted destinations, for people whom no rule matches.");

  public static final Setting<String> EXTERNAL_ID =
      new Setting<>(
              "externalId",
              Kind.TEXT,
              null,
              LinkSettings::externalId,
              id -> Input.line("externalId", id, ExternalId.MAX_LENGTH))
          .described(
              "External ID",
              "The link's ID in another program, up to 255 characters. It is unique for an owner.");

  public static final Setting<Card> CARD =
      new Setting<>("card", Kind.OBJECT, null, LinkSettings::card, Card::checked)
          .ofRecords(Card.class, Card::read)
          .described(
              "Card",
              "What social networks and messengers show: a title, and optionally a description and"
                  + " an image.");

  /** The settings that hold destinations, which are hidden together. */
  public static final List<Setting<?>> WITH_URLS = List.of(URL, EXPIRED_URL, RULES, SPLIT);

  /** The kinds of value that JSON, forms, flags and files must each be able to express. */
  public enum Kind {
    TEXT(String.class),
    TEXTS(List.class),
    TIME(Instant.class),
    NUMBER(Integer.class),
    FLAG(Boolean.class),
    /** A list of records, which flags and files give as JSON. */
    OBJECTS(JsonNode.class),
    /** One record, which they give likewise. */
    OBJECT(JsonNode.class);

    /** The type in a request. */
    final Class<?> type;

    Kind(Class<?> type) {
      this.type = type;
    }

    public boolean isJson() {
      return type == JsonNode.class;
    }
  }

  private final String name;
  private final Kind kind;
  private final @Nullable T unset;
  private final Function<LinkSettings, @Nullable T> reader;
  private final Function<T, @Nullable T> check;
  private String label = "";
  private String description = "";
  private Class<?> recordType = String.class;
  private @Nullable Function<JsonNode, T> parser;

  private Setting(
      String name,
      Kind kind,
      @Nullable T unset,
      Function<LinkSettings, @Nullable T> reader,
      Function<T, @Nullable T> check) {
    this.name = name;
    this.kind = kind;
    this.unset = unset;
    this.reader = reader;
    this.check = check;
    ALL.add(this);
  }

  private static Setting<Boolean> flag(String name, Function<LinkSettings, Boolean> reader) {
    return new Setting<>(name, Kind.FLAG, false, reader, flag -> flag);
  }

  private static Setting<Instant> time(
      String name, Function<LinkSettings, @Nullable Instant> reader) {
    return new Setting<>(name, Kind.TIME, null, reader, time -> Input.storable(name, time));
  }

  private Setting<T> described(String label, String description) {
    this.label = label;
    this.description = description;
    return this;
  }

  private Setting<T> ofRecords(Class<?> recordType, Function<JsonNode, T> parser) {
    this.recordType = recordType;
    this.parser = parser;
    return this;
  }

  /** The type of the record, or of the records in the list. */
  public Class<?> recordType() {
    return recordType;
  }

  /** Turns what a request or a file gives into the setting's own type. */
  @Nullable Object typed(@Nullable Object given) {
    return parser == null
        ? kind.type.cast(given)
        : given instanceof JsonNode json ? parser.apply(json) : given;
  }

  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** The settings that a request for a new link may give. */
  public static List<Setting<?>> ofNewLinks() {
    return ALL.stream().filter(setting -> setting != DISABLED && setting != OWNER).toList();
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  /** The name that the web app shows. */
  public String label() {
    return label;
  }

  public String description() {
    return description;
  }

  public @Nullable T of(LinkSettings settings) {
    return reader.apply(settings);
  }

  /** Whether the value is other than the default. */
  public boolean isSetIn(LinkSettings settings) {
    return !Objects.equals(of(settings), unset);
  }

  /**
   * Returns the checked value among the changes, where null means the default, or else the old
   * value.
   */
  @SuppressWarnings("unchecked") // Every edge reads a value by its setting's kind.
  @Nullable T after(Map<Setting<?>, @Nullable Object> changes, LinkSettings old) {
    Object value = changes.get(this);
    return value != null ? check.apply((T) value) : changes.containsKey(this) ? unset : of(old);
  }

  public static String tag(String field, @Nullable String tag) {
    return Input.line(field, requireNonNullElse(tag, ""), MAX_TAG).strip();
  }

  private static List<String> tags(List<String> tags) {
    if (tags.size() > MAX_TAGS) {
      throw Problem.invalid("tags", "may have at most " + MAX_TAGS + " items");
    }
    return tags.stream().map(tag -> tag("tags", tag)).distinct().toList();
  }

  /** Makes a title of text that another program took as it was: one line, cut to the limit. */
  public static String tidiedTitle(String text) {
    return Input.cut(CONTROLS.matcher(text).replaceAll(" "), MAX_TITLE);
  }

  private static @Nullable String title(String title) {
    return title.isBlank() ? null : Input.line("title", title, MAX_TITLE).strip();
  }

  private static Integer maxVisits(Integer limit) {
    return Input.between("maxVisits", limit, 1, Integer.MAX_VALUE);
  }

  private static Integer status(Integer status) {
    if (!List.of(301, 302, 307, 308).contains(status)) {
      throw Problem.invalid("redirectStatus", "must be 301, 302, 307 or 308");
    }
    return status;
  }
}
