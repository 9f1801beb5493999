package dev.terse.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Download;
import dev.terse.host.Domains;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.FileBody;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Items;
import dev.terse.platform.http.KnownParameters;
import dev.terse.platform.http.QueryString;
import dev.terse.transfer.file.ImportOptions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.UUID;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Serves the API and the web app alike, which differ only in how the caller signed in. */
@RestController
@Tag(name = "Import and export")
record TransferController(
    Imports imports,
    Exports exports,
    Sheets sheets,
    LinkFilters filters,
    Domains domains,
    Audit audit) {

  @PostMapping({"/api/v1/imports", "/app/imports"})
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Import a file of links",
      description = "The layout and the encoding are recognised from the file. Up to 1 GiB.")
  @FileBody
  ImportReport startImport(Caller caller, HttpServletRequest request) throws IOException {
    return imports.start(
        ImportOptions.of(caller, QueryString.of(request), domains),
        request.getInputStream(),
        request.getContentLengthLong());
  }

  @PostMapping({"/api/v1/imports/{id}/sheet", "/app/imports/{id}/sheet"})
  @KnownParameters("format")
  @Operation(
      summary = "Send an import's file again, and get it back with short URL, result and reason")
  @FileBody
  @Parameter(
      in = ParameterIn.QUERY,
      name = "format",
      schema =
          @Schema(
              allowableValues = {"csv", "xlsx"},
              defaultValue = "csv"))
  @ApiResponse(
      responseCode = "200",
      description = "The file's rows, with three more columns",
      content = {@Content(mediaType = "text/csv"), @Content(mediaType = Spreadsheet.XLSX_TYPE)})
  void getImportSheet(
      Caller caller, @PathVariable UUID id, HttpServletRequest request, Download download)
      throws IOException {
    String format = QueryString.of(request).getOrDefault("format", new String[] {"csv"})[0];
    Sheets.Format chosen = Input.choice("format", format, Sheets.Format.class);
    sheets.write(
        imports.jobs().get(caller, id),
        request.getInputStream(),
        request.getContentLengthLong(),
        chosen,
        () ->
            download.open(
                chosen == Sheets.Format.CSV ? "text/csv;charset=utf-8" : Spreadsheet.XLSX_TYPE,
                "terse-sheet." + format));
  }

  @GetMapping("/api/v1/imports")
  @KnownParameters
  @Operation(summary = "List the last 50 imports, each with its first problems")
  Items<ImportReport> listImports(Caller caller) {
    return new Items<>(imports.jobs().recent(caller));
  }

  @DeleteMapping("/api/v1/imports/{id}")
  @KnownParameters
  @Operation(summary = "Cancel an import; what went in stays")
  ImportReport cancelImport(Caller caller, @PathVariable UUID id) {
    return imports.cancel(caller, id);
  }

  @GetMapping({"/api/v1/imports/{id}", "/app/imports/{id}"})
  @Operation(summary = "Read an import's progress and problems")
  ImportReport getImport(Caller caller, @PathVariable UUID id) {
    return imports.get(caller, id);
  }

  @GetMapping({"/api/v1/imports/{id}/rows", "/app/imports/{id}/rows"})
  @Operation(summary = "Download an import's rows, with their short URLs")
  @ApiResponse(
      responseCode = "200",
      description = "One row for each link",
      content = @Content(mediaType = "text/csv"))
  void getImportedRows(Caller caller, @PathVariable UUID id, Download download) throws IOException {
    exports.results(
        caller,
        imports.jobs().get(caller, id).id(),
        text(download, "text/csv", "terse-import.csv"));
  }

  @GetMapping({"/api/v1/export", "/app/export"})
  @Operation(summary = "Export links, with the list's filters")
  @ApiResponse(
      responseCode = "200",
      description = "Every matching link",
      content = {@Content(mediaType = "text/csv"), @Content(mediaType = "application/x-ndjson")})
  void exportLinks(
      Caller caller,
      @RequestParam(defaultValue = "csv") @Schema(allowableValues = {"csv", "jsonl"}) String format,
      @ParameterObject LinkQuery query,
      Download download)
      throws IOException {
    Exports.Format chosen = Input.choice("format", format, Exports.Format.class);
    LinkFilter filter = filters.listing(caller, query);
    String type = chosen == Exports.Format.CSV ? "text/csv" : "application/x-ndjson";
    // The filter's values stay out of the entry, since a search may hold a destination.
    audit.recordDownload(
        caller,
        Audit.Action.EXPORT_STARTED,
        (query.narrows() ? "filtered links" : "all links within reach") + " as " + format);
    exports.links(caller, filter, chosen, text(download, type, "terse-links." + format));
  }

  private static Writer text(Download download, String type, String name) throws IOException {
    return new BufferedWriter(
        new OutputStreamWriter(download.open(type + ";charset=utf-8", name), UTF_8));
  }
}
