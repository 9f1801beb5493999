package dev.terse.shorten;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@Tag(name = "Shorten")
record ShortenController(ShortenTransactions shortener, LinkViews views) {
  private static final int MAX_BULK = 1000;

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
      description = "A reused or upserted link",
      content = @Content(schema = @Schema(implementation = LinkView.class)))
  void shorten(
      Caller caller,
      Body<ShortenRequest> body,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    JsonNode fields = body.tree(ShortenRequest.FIELDS);

    Outcome.Stored stored =
        shortener.one(
            caller, () -> ShortenRequest.of(fields), () -> attempt(caller, request, fields));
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
  List<Object> shortenMany(Caller caller, Body<ShortenRequest[]> body, HttpServletRequest request) {
    JsonNode array = body.tree(Map.of());

    if (!array.isArray() || array.size() > MAX_BULK) {
      throw Problem.invalid("The body must be a JSON array of at most 1,000 objects.");
    }
    List<Supplier<ShortenRequest>> items = new ArrayList<>();
    array.forEach(item -> items.add(() -> ShortenRequest.of(item)));
    return shortener.many(caller, items, () -> attempt(caller, request, array)).stream()
        .map(outcome -> answer(outcome, caller))
        .toList();
  }

  private Object answer(Outcome outcome, Caller caller) {
    return outcome instanceof Outcome.Refused refused
        ? refused.problem().document()
        : views.of(outcome.orThrow().link(), caller, outcome.orThrow().status());
  }

  /** Anonymous callers share one owner, so their keys would reveal each other's links. */
  private static Idempotency.@Nullable Attempt attempt(
      Caller caller, HttpServletRequest request, JsonNode body) {
    String key = request.getHeader("Idempotency-Key");
    return key == null || !caller.can(Permission.CREATE)
        ? null
        : Idempotency.Attempt.of(caller.owner(), Input.line("Idempotency-Key", key, 255), body);
  }
}
