package dev.terse.shorten;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.access.RateLimits;
import dev.terse.http.Body;
import dev.terse.http.Input;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.Proxies;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Shorten")
class ShortenController {
  private static final String IDEMPOTENCY =
      "Makes a repeat within 24 hours give the same links. Up to 255 characters.";

  private final Shortener shortener;
  private final LinkViews views;
  private final RateLimits limits;
  private final Proxies proxies;

  ShortenController(Shortener shortener, LinkViews views, RateLimits limits, Proxies proxies) {
    this.shortener = shortener;
    this.views = views;
    this.limits = limits;
    this.proxies = proxies;
  }

  @PostMapping("/shorten")
  @Operation(
      summary = "Shorten a URL",
      description = "With Accept: text/plain, the answer is the short URL alone.")
  @ApiResponse(
      responseCode = "201",
      description = "A new link",
      content = @Content(schema = @Schema(implementation = LinkView.class)))
  @ApiResponse(
      responseCode = "200",
      description = "A reused link",
      content = @Content(schema = @Schema(implementation = LinkView.class)))
  @Parameter(
      in = ParameterIn.HEADER,
      name = "Idempotency-Key",
      description = IDEMPOTENCY,
      schema = @Schema(type = "string"))
  void shorten(
      Caller caller,
      Body<ShortenRequest> body,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    limits.creation(caller, () -> proxies.client(request));
    Outcome.Stored stored = shortener.one(caller, body.tree(), idempotencyKey(caller, request));
    LinkView link = views.of(stored.link(), caller);
    // Written here, since Spring's negotiation could answer 406 after the link has been made.
    boolean plain =
        requireNonNullElse(request.getHeader("Accept"), "").startsWith(MediaType.TEXT_PLAIN_VALUE);
    response.setStatus(stored.status());
    response.setContentType(plain ? "text/plain;charset=utf-8" : MediaType.APPLICATION_JSON_VALUE);
    response
        .getOutputStream()
        .write(plain ? link.shortUrl().getBytes(UTF_8) : Json.MAPPER.writeValueAsBytes(link));
  }

  @PostMapping(path = "/shorten/bulk", produces = MediaType.APPLICATION_JSON_VALUE)
  @Operation(summary = "Shorten up to 1,000 URLs")
  @ApiResponse(
      responseCode = "200",
      description = "A link or a problem for each item, in order, each with its own status",
      content =
          @Content(
              array =
                  @ArraySchema(
                      schema =
                          @Schema(
                              implementation = Object.class,
                              types = "object",
                              anyOf = {LinkView.class, Problem.Document.class}))))
  @Parameter(
      in = ParameterIn.HEADER,
      name = "Idempotency-Key",
      description = IDEMPOTENCY,
      schema = @Schema(type = "string"))
  List<Object> shortenMany(Caller caller, Body<ShortenRequest[]> body, HttpServletRequest request)
      throws InterruptedException {
    limits.creation(caller, () -> proxies.client(request));
    return shortener.many(caller, body.tree(), idempotencyKey(caller, request)).stream()
        .<Object>map(
            outcome ->
                outcome instanceof Outcome.Refused refused
                    ? refused.problem().document()
                    : views.of(outcome.orThrow().link(), caller, outcome.orThrow().status()))
        .toList();
  }

  /** Anonymous callers share one owner, so their keys would reveal each other's links. */
  private static @Nullable String idempotencyKey(Caller caller, HttpServletRequest request) {
    String key = request.getHeader("Idempotency-Key");
    return key == null || !caller.can(Permission.CREATE)
        ? null
        : Input.line("Idempotency-Key", key, 255);
  }
}
