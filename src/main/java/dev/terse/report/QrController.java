package dev.terse.report;

import dev.terse.access.Caller;
import dev.terse.access.Download;
import dev.terse.code.ShortCode;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.KnownParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Serves the API and the web app alike, which differ only in how the caller signed in. */
@RestController
@Tag(name = "Links")
record QrController(Links links, LinkFilters filters, QrArchive archive, QrPictures pictures) {

  @GetMapping({"/api/v1/links/{code}/qr", "/app/links/{code}/qr"})
  @Operation(summary = "Draw a QR code of the short URL with this code")
  @ApiResponse(
      responseCode = "200",
      description = "The image",
      content = {@Content(mediaType = "image/png"), @Content(mediaType = "image/svg+xml")})
  ResponseEntity<byte[]> getQrCode(
      Caller caller,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @ParameterObject QrStyle.Query query)
      throws IOException {
    QrStyle style = QrStyle.of(query);
    ShortCode shown = links.storedCode(caller, domain, code);
    return ResponseEntity.ok()
        .header(
            "Content-Type", style.format() == QrStyle.Format.PNG ? "image/png" : "image/svg+xml")
        .body(pictures.draw(shown, style));
  }

  @GetMapping({"/api/v1/qr", "/app/qr"})
  @KnownParameters
  @Operation(summary = "Download the QR codes of up to 10,000 links that match a filter")
  @ApiResponse(
      responseCode = "200",
      description = "The images, and index.csv",
      content = @Content(mediaType = "application/zip"))
  void getQrCodes(
      Caller caller,
      @ParameterObject LinkQuery filter,
      @ParameterObject QrStyle.Query query,
      Download download)
      throws IOException {
    archive.write(
        filters.listing(caller, filter),
        QrStyle.of(query),
        () -> download.open("application/zip", "terse-qr-codes.zip"));
  }
}
