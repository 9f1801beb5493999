package dev.terse.transfer.file.columns;

import static dev.terse.transfer.file.columns.Layout.Trait.ANY_CASE;
import static dev.terse.transfer.file.columns.Layout.Trait.FORWARDS_PATHS;
import static dev.terse.transfer.file.columns.Layout.Trait.FORWARDS_QUERIES;
import static dev.terse.transfer.file.columns.Layout.Trait.HAS_ROOT_ROWS;
import static dev.terse.transfer.file.columns.Layout.Trait.NEEDS_SCHEME;
import static dev.terse.transfer.file.columns.Layout.Trait.PASSWORD_IS_A_FLAG;

import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that is particular to each product's files. To add a product, add a constant here and a
 * sample to the tests.
 */
public enum Layout {
  TERSE(new Facts("Terse").knownBy("ignorecase visitsspent")),
  SHLINK(
      new Facts("Shlink")
          .knownBy("shortcode longurl shorturl")
          .with(FORWARDS_QUERIES)
          .tagsBetween("\\|")
          .reads(Column.CLICKS, "visitssummarynonbots")
          .reads(Column.BOT_CLICKS, "visitssummarybots")
          .reads(Column.VISITS_SPENT, "visitssummarytotal")
          .reads(Column.STARTS_AT, "metavalidsince")
          .reads(Column.EXPIRES_AT, "metavaliduntil")
          .reads(Column.MAX_VISITS, "metamaxvisits")
          .warnsWithout(
              Column.EXPIRES_AT,
              "Shlink's export leaves out expiry dates, visit limits and redirect rules, so these"
                  + " links have none.")),
  YOURLS(
      new Facts("YOURLS")
          .knownBy(
              "keyword url timestamp",
              "keyword url ip",
              "source target hits",
              "shorturl url timestamp ip")
          .reads(Column.CODE, "keyword source")),
  DUB(
      new Facts("Dub")
          .knownBy(
              "shortlink destinationurl archived",
              "shortlink destinationurl clicks createdat",
              "shortlink domain key url")
          .with(FORWARDS_QUERIES, ANY_CASE, HAS_ROOT_ROWS)
          .tagsBetween(",")
          .ignores("archived publicstats testcompletedat teststartedat")
          .adapts(Adapters::dub)
          .warnsWithout(
              Column.PASSWORD,
              "Dub's CSV cannot show passwords or expiry dates, so these links have none. The JSON"
                  + " of its API has more.")),
  KUTT(
      new Facts("Kutt")
          .knownBy("address target")
          .with(PASSWORD_IS_A_FLAG)
          .reads(Column.CODE, "address")
          .reads(Column.DOMAIN, "domain domainid")
          .ignores("bannedbyid")
          .adapts(Adapters::kutt)),
  BITLY(
      new Facts("Bitly")
          .knownBy("link destinationurl engagements", "customlink", "bitlink")
          .ignores("archived")),
  REBRANDLY(new Facts("Rebrandly").knownBy("shorturl destination id")),
  POLR(
      new Facts("Polr")
          .knownBy("shorturl longurl secretkey", "shorturl longurl isdisabled")
          .with(ANY_CASE)
          .reads(Column.CODE, "shorturl")
          .reads(Column.SECRET_KEY, "secretkey")),
  CHHOTO(new Facts("Chhoto").knownBy("shortlink longlink hits")),
  GOLINK(
      new Facts("golink")
          .knownBy("short long lastedit", "short long owner")
          .with(FORWARDS_QUERIES, FORWARDS_PATHS, ANY_CASE, NEEDS_SCHEME)
          .reads(Column.CODE, "short")
          .reads(Column.URL, "long")
          .adapts(Adapters::golink)
          .warnsWithout(
              Column.OTHER_CODES,
              "golink ignores hyphens in names, and Terse does so only on a staff-only domain. On"
                  + " any other, add a code for each spelling that people use.")),
  NETLIFY(
      new Facts("Netlify")
          .with(FORWARDS_QUERIES, HAS_ROOT_ROWS, NEEDS_SCHEME)
          .reads(Column.CODE, "from")
          .reads(Column.URL, "to")),
  NGINX(
      new Facts("nginx")
          .with(ANY_CASE, HAS_ROOT_ROWS, NEEDS_SCHEME)
          .reads(Column.CODE, "from")
          .reads(Column.URL, "to")),
  SPREADSHEET(new Facts("spreadsheet"));

  /** What a product does, on which its printed links may depend. */
  public enum Trait {
    FORWARDS_QUERIES,
    FORWARDS_PATHS,
    ANY_CASE,
    PASSWORD_IS_A_FLAG,
    /** A destination without a scheme is a path on the same site. */
    NEEDS_SCHEME,
    /**
     * A row for {@code /} says where the domain's root leads, and one for {@code /*} its unknown
     * codes.
     */
    HAS_ROOT_ROWS
  }

  /**
   * A layout's description. Headers are given as {@link Column#normalise} writes them, with spaces
   * between them.
   */
  private static final class Facts {
    final String label;
    final List<List<String>> signatures = new ArrayList<>();
    final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    final Map<Column, List<String>> headers = new HashMap<>();
    final Map<Column, String> warnings = new HashMap<>();
    List<String> ignored = List.of();
    String tagSeparators = "[,;|\r\n]";
    Consumer<Map<Column, String>> adapter = cells -> {};

    Facts(String label) {
      this.label = label;
    }

    /** A file has this layout if its header has all the names of one of these. */
    Facts knownBy(String... names) {
      Stream.of(names).forEach(each -> signatures.add(words(each)));
      return this;
    }

    Facts with(Trait... more) {
      traits.addAll(List.of(more));
      return this;
    }

    /** These headers go before a column's usual ones. */
    Facts reads(Column column, String names) {
      headers.put(column, words(names));
      return this;
    }

    /** These columns look like restrictions, but do not change what a link does. */
    Facts ignores(String names) {
      ignored = words(names);
      return this;
    }

    Facts tagsBetween(String pattern) {
      tagSeparators = pattern;
      return this;
    }

    Facts warnsWithout(Column column, String warning) {
      warnings.put(column, warning);
      return this;
    }

    Facts adapts(Consumer<Map<Column, String>> cells) {
      adapter = cells;
      return this;
    }

    private static List<String> words(String text) {
      return List.of(text.split(" ", -1));
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // It is not changed after its constant has been made.
  private final Facts facts;

  Layout(Facts facts) {
    this.facts = facts;
  }

  static Layout of(List<String> names) {
    return Stream.of(values())
        .filter(layout -> layout.facts.signatures.stream().anyMatch(names::containsAll))
        .findFirst()
        .orElse(SPREADSHEET);
  }

  static Layout named(String label) {
    return Input.choice("layout", label.toLowerCase(Locale.ROOT), Layout.class);
  }

  public String label() {
    return facts.label;
  }

  public boolean has(Trait trait) {
    return facts.traits.contains(trait);
  }

  List<String> headersOf(Column column) {
    return facts.headers.getOrDefault(column, List.of());
  }

  public boolean ignores(String header) {
    return facts.ignored.contains(Column.normalise(header));
  }

  public String tagSeparators() {
    return facts.tagSeparators;
  }

  public List<String> warnings(Predicate<Column> read) {
    return facts.warnings.entrySet().stream()
        .filter(warning -> !read.test(warning.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Rewrites a row's cells into Terse's terms, or throws the problem that keeps the row out. */
  void adapt(Map<Column, String> cells) {
    facts.adapter.accept(cells);
  }

  /**
   * Undoes what the product did to a cell when it wrote the file, and drops spaces that are not
   * part of the value.
   */
  String original(Column column, String written, boolean json) {
    boolean verbatim =
        this == TERSE
            && !written.isBlank()
            && (column.equals(Column.TITLE) || column.equals(Column.of(Setting.OWNER)));
    return unescaped(verbatim ? written : Row.trim(written), json);
  }

  /** Drops the apostrophe that keeps a spreadsheet from running a cell. */
  public String unescaped(String cell, boolean json) {
    boolean escaped =
        !json
            && cell.startsWith("'")
            && (this == TERSE || (this == DUB && cell.matches("(?s)'[=+@-].*")));
    return escaped ? cell.substring(1) : cell;
  }

  public static List<String> labels() {
    return Stream.of(values()).map(Layout::label).toList();
  }
}
