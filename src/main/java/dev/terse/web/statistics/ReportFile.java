package dev.terse.web.statistics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.click.ReportQueries;
import dev.terse.link.search.Grouping;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.Spreadsheet;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationFeature;

/** Writes a report in one of its formats, as its lines arrive. */
interface ReportFile extends ReportQueries.Reader {
  /** The formats, with their media types. */
  enum Format {
    JSON("application/json"),
    CSV("text/csv;charset=utf-8"),
    XLSX(Spreadsheet.XLSX_TYPE);

    final String mediaType;

    Format(String mediaType) {
      this.mediaType = mediaType;
    }
  }

  void finish() throws IOException;

  static void checkFitsExcel(long rows) {
    if (!Spreadsheet.fitsExcel(rows, 1, 1)) {
      throw Problem.invalid(
          "format", "must be csv for this report, because Excel takes at most 1,048,576 rows");
    }
  }

  static ReportFile of(Format format, Grouping by, OutputStream out) {
    return format == Format.JSON
        ? new AsJson(
            Json.MAPPER
                .writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .createGenerator(out))
        : new AsTable(format, by, out);
  }

  /** The API's own form. */
  record AsJson(JsonGenerator out) implements ReportFile {
    @Override
    public void totals(ReportQueries.Totals totals) {
      out.writeStartObject();
      number("clicks", totals.all().clicks());
      number("previousClicks", totals.all().previousClicks());
      number("links", totals.links());
      number("linksClicked", totals.linksClicked());
      number("rest", totals.rest().clicks());
      out.writeArrayPropertyStart("items");
    }

    private void number(String name, @Nullable Long value) {
      if (value != null) {
        out.writeNumberProperty(name, value);
      }
    }

    @Override
    public void item(ReportQueries.Item item) {
      out.writePOJO(item);
    }

    @Override
    public void finish() {
      out.writeEndArray().writeEndObject().flush();
    }
  }

  /** One row for each item, under the names of its fields. Programs read columns by position. */
  final class AsTable implements ReportFile {
    private final Format format;
    private final Grouping by;
    private final OutputStream out;
    private @Nullable Spreadsheet sheet;
    private long count = 1;

    AsTable(Format format, Grouping by, OutputStream out) {
      this.format = format;
      this.by = by;
      this.out = out;
    }

    @Override
    public void totals(ReportQueries.Totals totals) {
      List<String> header =
          Stream.of(
                  "name",
                  by == Grouping.LINK ? "title" : null,
                  "clicks",
                  totals.all().previousClicks() == null ? null : "previousClicks",
                  "scans",
                  by == Grouping.LINK ? "externalId" : null)
              .filter(Objects::nonNull)
              .toList();
      sheet =
          format == Format.XLSX
              ? Spreadsheet.xlsx(out, header.size())
              : Uncheck.get(() -> Spreadsheet.csv(out, ','));
      sheet.heading(header);
    }

    @Override
    public void item(ReportQueries.Item item) {
      if (format == Format.XLSX) {
        checkFitsExcel(++count);
      }
      requireNonNull(sheet)
          .row(
              Stream.<@Nullable Object>of(
                      item.name(),
                      by == Grouping.LINK ? requireNonNullElse(item.title(), "") : null,
                      item.clicks(),
                      item.previousClicks(),
                      item.scans(),
                      by == Grouping.LINK ? requireNonNullElse(item.externalId(), "") : null)
                  .filter(Objects::nonNull));
    }

    @Override
    public void finish() throws IOException {
      requireNonNull(sheet).finish();
    }
  }
}
