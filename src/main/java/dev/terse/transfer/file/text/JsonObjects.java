package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Table;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Finds the objects that stand for links in a JSON text, wherever an API or an exporter puts them,
 * and flattens each into cells.
 */
record JsonObjects(JsonParser in, long linesBefore, Sink sink) {
  static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder()
              // Otherwise the parser would remember every name, also those in objects that are
              // skipped.
              .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(Table.MAX_CELL)
                      .maxNameLength(1000)
                      .maxNestingDepth(16)
                      .build())
              .build());

  private static final Set<String> LISTS = Set.of("data", "items", "links");

  /** The fields of these objects become cells of their own, such as meta.validUntil. */
  private static final Set<String> GROUPS =
      Set.of("meta", "visitsSummary", "deviceLongUrls", "pagination", "stats");

  /** The most that is kept of an array or an object which no column reads. */
  private static final int MAX_UNREAD = 10_000;

  /** Gets what is found. */
  interface Sink {
    /**
     * Gets one link.
     *
     * @param table its table in phpMyAdmin's export, and otherwise empty
     * @param fields null if it is no object, or is too large
     */
    void row(long line, String table, @Nullable Map<String, String> fields);

    /** Gets the other fields of an object that holds a list of links. */
    default void page(Map<String, String> fields) {}
  }

  /**
   * Reads values to the end of the array, of the object or of the text. Returns whether there were
   * any.
   */
  boolean values(String table) {
    boolean any = false;
    for (JsonToken token = in.nextToken();
        token != null && !token.isStructEnd();
        token = in.nextToken()) {
      any = true;
      if (token == JsonToken.START_ARRAY) {
        values(table);
      } else if (token == JsonToken.START_OBJECT) {
        object(table);
      } else if (token != JsonToken.PROPERTY_NAME) {
        sink.row(line(), table, null);
      }
    }
    return any;
  }

  private long line() {
    return linesBefore + in.currentTokenLocation().getLineNr();
  }

  private void object(String table) {
    long line = line();
    Map<String, String> fields = new LinkedHashMap<>();
    boolean page = false;
    boolean listed = false;
    long size = 0;
    for (String name = in.nextName(); name != null; name = in.nextName()) {
      JsonToken token = in.nextToken();
      if (token == JsonToken.START_ARRAY && LISTS.contains(name)) {
        page = true;
        listed |=
            values(
                "table".equals(fields.get("type"))
                    ? StringUtils.truncate(
                        fields.getOrDefault("database", "") + "." + fields.getOrDefault("name", ""),
                        200)
                    : table);
      } else if (token == JsonToken.START_OBJECT
          && fields.keySet().stream().noneMatch(JsonObjects::isDestination)
          && (name.equals("shortUrls") || name.equals("links"))) {
        // Shlink wraps its page once more, and YOURLS numbers its links in an object.
        page = true;
        if (name.equals("links")) {
          listed |= values(table);
        } else {
          listed = true;
          object(table);
        }
      } else if (token == JsonToken.START_OBJECT && GROUPS.contains(name)) {
        for (String inner = in.nextName(); inner != null; inner = in.nextName()) {
          in.nextToken();
          size = cell(name + "." + inner, fields, size);
        }
      } else {
        size = cell(name, fields, size);
      }
    }
    boolean aboutDump = fields.getOrDefault("type", "").matches("header|database|table|view");
    // A link may have an empty list that is called like a page's.
    if (listed
        || ((page || aboutDump)
            && fields.keySet().stream().noneMatch(JsonObjects::isDestination))) {
      sink.page(page ? fields : Map.of());
    } else {
      sink.row(line, table, size <= Table.MAX_ROW ? fields : null);
    }
  }

  private static boolean isDestination(String name) {
    return Column.URL.headers().contains(Column.normalise(name));
  }

  /** Adds the current value while the row is within its limit, and returns the row's new size. */
  private long cell(String name, Map<String, String> fields, long size) {
    JsonToken token = in.currentToken();
    boolean read = token.isStructStart() && Column.holdsObjects(name);
    String cell =
        token == JsonToken.VALUE_NULL
            ? ""
            : token.isScalarValue()
                ? in.getString()
                : token == JsonToken.START_ARRAY
                        && Column.TAGS.headers().contains(Column.normalise(name))
                    ? tags()
                    : whole(read ? Table.MAX_CELL : MAX_UNREAD);
    long grown = size + name.length() + cell.length() + 100;
    if (grown <= Table.MAX_ROW) {
      // An object is never the value of a plain column, even if it has that column's name.
      fields.put(token == JsonToken.START_OBJECT && !read ? name + " (object)" : name, cell);
    }
    return grown;
  }

  /**
   * An array or an object, as JSON again. One that is too long is left unfinished, so that its row
   * is rejected if it is read.
   */
  private String whole(int maxChars) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      for (int depth = 0; ; in.nextToken()) {
        if (text.getBuffer().length() <= maxChars) {
          out.copyCurrentEvent(in);
          out.flush();
        }
        depth += in.currentToken().isStructStart() ? 1 : in.currentToken().isStructEnd() ? -1 : 0;
        if (depth == 0) {
          return text.toString();
        }
      }
    }
  }

  /**
   * An array of tags or of objects with a name, as a JSON array of texts. Once it has too many or
   * too long ones to be valid, the rest are not kept.
   */
  private String tags() {
    List<String> tags = new ArrayList<>();
    int chars = 0;
    for (int depth = 1; depth > 0; ) {
      JsonToken token = in.nextToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      boolean tag =
          token.isScalarValue()
              && token != JsonToken.VALUE_NULL
              && (depth == 1 || (depth <= 3 && "name".equals(in.currentName())));
      if (tag && tags.size() < 100 && chars < Table.MAX_CELL / 4) {
        tags.add(in.getString());
        chars += in.getStringLength();
      }
    }
    return JSON.writeValueAsString(tags);
  }
}
