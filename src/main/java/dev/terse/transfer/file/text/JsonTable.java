package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamConstraintsException;

/** JSON Lines, an array of links, pages of an API, or phpMyAdmin's export of a database. */
final class JsonTable extends TextTable {
  private static final int MAX_FIELDS = 500;

  /** Dub's API gives a bare array, so only its length shows that more may follow. */
  private static final int DUB_PAGE = 100;

  /** Whether each line stands alone, so that a broken one costs only itself. */
  private final boolean lines;

  private final DumpedTables tables = new DumpedTables();
  private final String table;
  private final ColumnMap header;
  private final List<String> names;
  private Map<String, String> lastPage = Map.of();
  private long rows;

  JsonTable(TextFile text, Reading reading) throws IOException {
    super(text);
    String first = text.start().strip().lines().findFirst().orElse("").strip();
    lines =
        first.startsWith("{")
            && first.endsWith("}")
            && !first.matches("(?s).*(\"(data|items|links)\"\\s*:\\s*\\[|\"link_1\"\\s*:).*");
    // Objects may leave fields out, so only the whole file gives the header.
    Set<String> seen = new LinkedHashSet<>();

    objects(
        new JsonObjects.Sink() {
          @Override
          public void row(long line, String inTable, @Nullable Map<String, String> fields) {
            rows++;
            if (fields != null && !inTable.isEmpty()) {
              tables.note(inTable, List.copyOf(fields.keySet()));
              tables.noteDomain(DumpedTables.holdsDomains(inTable) ? fields : null);
            } else if (fields != null && seen.addAll(fields.keySet()) && seen.size() > MAX_FIELDS) {
              throw new UnreadableFile(line, "The file has more than 500 different field names.");
            }
          }

          @Override
          public void page(Map<String, String> fields) {
            lastPage = fields.isEmpty() ? lastPage : fields;
          }
        });
    table = tables.isEmpty() ? "" : tables.choose(reading);
    names = tables.isEmpty() ? List.copyOf(seen) : tables.columnsOf(table);
    header = new ColumnMap(names, reading).checked(0);
    if (header.score() == 0) {
      throw new UnreadableFile(
              0,
              "The JSON holds no link with a field for the destination, such as url or target. Name"
                  + " that field as column.url, and the code's as column.alias.")
          .settledBy("column.url")
          .with(header);
    }
  }

  @Override
  public ColumnMap header() {
    return header;
  }

  @Override
  public void read(Consumer<Row> each) throws IOException {
    objects(
        (line, inTable, fields) -> {
          if (inTable.equals(table)) {
            each.accept(
                fields == null
                    ? Row.faulty(line, List.of(), "This is not a JSON object within the limits.")
                    : header.row(line, tables.cells(names, fields), true));
          }
        });
  }

  @Override
  public List<String> remarks() {
    String advice = " Import the other pages too, or ask the API for all links at once.";
    return Stream.concat(
            text.remarks().stream(), missingPages().map(cause -> cause + advice).stream())
        .toList();
  }

  private Optional<String> missingPages() {
    long total =
        Stream.of("pagination.totalItems", "total", "stats.total_links")
            .mapToLong(this::number)
            .max()
            .orElse(0);
    if (total > rows) {
      String page =
          number("pagination.pagesCount") > 1
              ? "This is page %d of %d. "
                  .formatted(number("pagination.currentPage"), number("pagination.pagesCount"))
              : "";
      return Optional.of(
          page
              + String.format(
                  Locale.ENGLISH,
                  "The file holds %,d of the %,d links that the API counts.",
                  rows,
                  total));
    }
    boolean more =
        Stream.of("nextCursor", "pagination.next")
            .anyMatch(name -> !lastPage.getOrDefault(name, "").isEmpty());
    return more || (header.layout() == Layout.DUB && rows == DUB_PAGE)
        ? Optional.of("The file looks like one page of several.")
        : Optional.empty();
  }

  private long number(String name) {
    String value = lastPage.getOrDefault(name, "");
    return value.matches("\\d{1,15}") ? Long.parseLong(value) : 0;
  }

  private void objects(JsonObjects.Sink sink) throws IOException {
    if (!lines) {
      try (JsonParser in = JsonObjects.JSON.createParser(text.openUnlimited())) {
        new JsonObjects(in, 0, sink).values("");
      } catch (JacksonException broken) {
        throw new UnreadableFile(
            broken.getLocation() == null ? 0 : broken.getLocation().getLineNr(),
            broken instanceof StreamConstraintsException
                ? "The JSON has a text of over 262,144 characters, a name or number of over 1,000,"
                    + " or over 16 levels."
                : "The file is not valid JSON, or is cut short.");
      }
      return;
    }
    text.forEachLine(
        (line, number) -> {
          try (JsonParser in = JsonObjects.JSON.createParser(Row.trim(line))) {
            new JsonObjects(in, number - 1, sink).values("");
          } catch (JacksonException broken) {
            sink.row(number, "", null);
          }
        });
  }
}
