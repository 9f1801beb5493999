package dev.terse.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.access.Caller;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.FileBody;
import dev.terse.platform.http.KnownParameters;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Proxies;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Domains and blocked hosts")
record WellKnownController(
    WellKnownFiles files, DomainRegistry registry, Domains domains, Proxies proxies) {
  private static final String FILE = "/api/v1/domains/{host}/well-known/{name}";

  @GetMapping("/.well-known/{name}")
  ResponseEntity<byte[]> serve(@PathVariable String name, HttpServletRequest request) {
    return answer(
        domains.serving(proxies.host(ServletContextRequest.getServletContextRequest(request))),
        name);
  }

  @GetMapping(FILE)
  @KnownParameters
  @Operation(summary = "Read a file that a domain serves under /.well-known")
  @ApiResponse(
      responseCode = "200",
      description = "The file",
      content = {
        @Content(mediaType = "application/json", schema = @Schema(types = {"object", "array"})),
        @Content(mediaType = "text/plain")
      })
  ResponseEntity<byte[]> getWellKnownFile(@PathVariable String host, @PathVariable String name) {
    return answer(registry.get(host), name);
  }

  @PutMapping(FILE)
  @KnownParameters
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(
      summary = "Store a file for a domain to serve under /.well-known",
      description =
          "The name is apple-app-site-association, assetlinks.json or security.txt. Up to 128 KiB.")
  @FileBody
  void putWellKnownFile(
      Caller caller,
      @PathVariable String host,
      @PathVariable String name,
      HttpServletRequest request)
      throws IOException {
    byte[] bytes = request.getInputStream().readNBytes(WellKnownFiles.MAX_BYTES + 1);
    if (bytes.length > WellKnownFiles.MAX_BYTES) {
      throw WellKnownFiles.tooLarge(name);
    }
    files.put(caller, registry.get(host), name, Body.decode(bytes));
  }

  @DeleteMapping(FILE)
  @KnownParameters
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a file that a domain serves under /.well-known")
  void deleteWellKnownFile(Caller caller, @PathVariable String host, @PathVariable String name) {
    if (!files.delete(caller, registry.get(host), name)) {
      throw notFound();
    }
  }

  private ResponseEntity<byte[]> answer(Domain domain, String name) {
    byte[] content =
        files.find(domain, name).orElseThrow(WellKnownController::notFound).getBytes(UTF_8);
    return ResponseEntity.ok()
        .header(
            "Content-Type",
            WellKnownFiles.isJson(name) ? "application/json" : "text/plain;charset=utf-8")
        .body(content);
  }

  private static Problem notFound() {
    return new Problem(ProblemType.NOT_FOUND, "This domain has no such file.");
  }
}
