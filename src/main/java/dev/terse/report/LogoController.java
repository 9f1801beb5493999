package dev.terse.report;

import dev.terse.access.Caller;
import dev.terse.host.Domain;
import dev.terse.host.DomainRegistry;
import dev.terse.platform.http.FileBody;
import dev.terse.platform.http.KnownParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Serves the API and the web app alike, which differ only in how the caller signed in. */
@RestController
@Tag(name = "Links")
record LogoController(DomainRegistry registry, Logos logos) {
  /** Pages put the logo's version in the address, so a browser may keep it. */
  @GetMapping(Domain.LOGO_PATH + "{host}")
  ResponseEntity<byte[]> showLogo(@PathVariable String host) {
    return ResponseEntity.ok()
        .contentType(MediaType.IMAGE_PNG)
        .cacheControl(CacheControl.maxAge(Duration.ofDays(1)))
        .body(logos.file(registry.get(host)));
  }

  @PutMapping({"/api/v1/domains/{host}/logo", "/app/admin/domains/{host}/logo"})
  @KnownParameters
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(
      summary = "Store the logo for a domain's pages and QR codes",
      description = "A PNG or a JPEG of up to 2 MiB, and 2,048 pixels each way.")
  @FileBody
  void putLogo(Caller caller, @PathVariable String host, HttpServletRequest request)
      throws IOException {
    logos.put(caller, registry.get(host), request.getInputStream());
  }

  @DeleteMapping({"/api/v1/domains/{host}/logo", "/app/admin/domains/{host}/logo"})
  @KnownParameters
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a domain's logo")
  void deleteLogo(Caller caller, @PathVariable String host) {
    logos.delete(caller, registry.get(host));
  }
}
