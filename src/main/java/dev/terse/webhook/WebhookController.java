package dev.terse.webhook;

import dev.terse.access.Caller;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.Items;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.KnownParameters;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/webhooks")
@Tag(name = "Webhooks")
record WebhookController(Webhooks webhooks) {
  @Schema(requiredProperties = {"url", "events"})
  record NewWebhook(
      @Schema(example = "https://crm.example/terse") @Nullable String url,
      @Schema(
              description = "Any of link.created, link.updated, link.deleted and link.clicked.",
              example = "[\"link.created\"]")
          @Nullable List<String> events,
      @Schema(description = "Only the events of links with this tag.") @Nullable String tag) {}

  @PostMapping
  @KnownParameters
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add a webhook; its secret is shown only now")
  Webhooks.View createWebhook(Caller caller, Body<NewWebhook> body) {
    NewWebhook request = body.value();
    return webhooks.create(caller, request.url(), request.events(), request.tag());
  }

  @GetMapping
  @KnownParameters
  @Operation(summary = "List the webhooks, with their backlogs")
  Items<Webhooks.View> listWebhooks() {
    return new Items<>(webhooks.all());
  }

  @PatchMapping("/{id}")
  @KnownParameters
  @Operation(summary = "Change or pause a webhook; its secret and its waiting events stay")
  Webhooks.View editWebhook(Caller caller, @PathVariable UUID id, Body<Webhooks.Patch> body) {
    Map<String, @Nullable Object> fields = body.fields(Json.typesOf(Webhooks.Patch.class));
    fields.forEach(
        (name, value) -> {
          if (value == null && !name.equals("tag")) {
            throw Problem.invalid(name, "cannot be null; leave it out to keep it");
          }
        });
    Webhooks.Patch patch = body.value();
    webhooks.change(caller, id, patch, patch.tag() == null && fields.containsKey("tag"));
    return webhooks.get(id);
  }

  @PostMapping("/{id}/retry")
  @KnownParameters
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Make a webhook's waiting events due now")
  void retryWebhook(@PathVariable UUID id) {
    webhooks.retry(id);
  }

  @DeleteMapping("/{id}")
  @KnownParameters
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a webhook and its undelivered events")
  void removeWebhook(Caller caller, @PathVariable UUID id) {
    webhooks.remove(caller, id);
  }

  @GetMapping("/{id}/deliveries")
  @KnownParameters
  @Operation(summary = "List the latest 50 attempts, newest first")
  Items<Attempt> listDeliveries(@PathVariable UUID id) {
    return new Items<>(webhooks.deliveries(id));
  }

  @PostMapping("/{id}/test")
  @KnownParameters
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Queue a trial event")
  void testWebhook(@PathVariable UUID id) {
    webhooks.sendTrial(id);
  }
}
