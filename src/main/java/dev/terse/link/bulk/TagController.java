package dev.terse.link.bulk;

import dev.terse.access.Caller;
import dev.terse.job.Report;
import dev.terse.link.search.Tags;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.Items;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The tag is a parameter, not a path segment, since it may hold a slash. */
@RestController
@RequestMapping("/api/v1/tags")
@Tag(name = "Tags")
record TagController(Tags tags, Edits edits) {
  /** Shorter than the time-outs of common proxies. */
  private static final Duration PATIENCE = Duration.ofSeconds(28);

  private static final String STILL_RUNNING = "Not done after 28 seconds. It goes on as this edit.";

  record TagName(
      @Schema(example = "newsletter", requiredMode = Schema.RequiredMode.REQUIRED)
          @Nullable String name) {}

  @GetMapping
  @Operation(summary = "List the tags")
  Items<Tags.Count> listTags(Caller caller) {
    return new Items<>(tags.all(caller));
  }

  @PatchMapping
  @Operation(summary = "Rename a tag on every link within reach")
  @ApiResponse(
      responseCode = "200",
      description = "OK",
      content = @Content(schema = @Schema(implementation = Tags.Count.class)))
  @ApiResponse(
      responseCode = "202",
      description = STILL_RUNNING,
      content = @Content(schema = @Schema(implementation = EditReport.class)))
  ResponseEntity<Object> renameTag(Caller caller, @RequestParam String tag, Body<TagName> body) {
    String name = Setting.tag("name", body.value().name());
    return answer(
        caller,
        edits.replaceTag(caller, tag, name),
        done -> ResponseEntity.ok(new Tags.Count(name, done.tally().matched())));
  }

  @DeleteMapping
  @Operation(summary = "Take a tag off every link within reach")
  @ApiResponse(responseCode = "204", description = "No Content", content = @Content)
  @ApiResponse(
      responseCode = "202",
      description = STILL_RUNNING,
      content = @Content(schema = @Schema(implementation = EditReport.class)))
  ResponseEntity<Object> deleteTag(Caller caller, @RequestParam String tag) {
    return answer(
        caller, edits.replaceTag(caller, tag, null), done -> ResponseEntity.noContent().build());
  }

  private ResponseEntity<Object> answer(
      Caller caller, EditReport started, Function<EditReport, ResponseEntity<Object>> whenDone) {
    EditReport report = edits.jobs().await(caller, started.id(), PATIENCE);
    return switch (report.state()) {
      case Report.DONE -> whenDone.apply(report);
      case Report.RUNNING -> ResponseEntity.accepted().body(report);
      default ->
          throw new Problem(
              ProblemType.UNAVAILABLE,
              "The change was stopped before its end. Send the request again to finish it.");
    };
  }
}
