package dev.terse.link;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A link as callers see it. Options that are not set are left out. */
@Schema(
    name = "Link",
    requiredProperties = {"code", "shortUrl", "createdAt", "domain", "state"})
public record LinkView(
    @Schema(description = "In a bulk answer only: 201 if new, 200 if reused.")
        @Nullable Integer status,
    @Schema(example = "k3Xb9Qa") String code,
    @Schema(example = "https://s.example/k3Xb9Qa") String shortUrl,
    @Schema(
            example = "https://example.com/a",
            description = "Hidden from a viewer if the link has a password or a visit limit.")
        @Nullable String url,
    Instant createdAt,
    @Schema(description = "Visits by people. Not shown to anonymous callers.")
        @Nullable Long clicks,
    @Nullable Long botClicks,
    @Schema(example = "s.example") String domain,
    @Schema(example = "marketing") String owner,
    @Schema(
            allowableValues = {
              "active",
              "scheduled",
              "expired",
              "used-up",
              "blocked",
              "disabled",
              "deleted"
            })
        String state,
    @Nullable String title,
    @Nullable List<String> tags,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    @Nullable Integer maxVisits,
    @Nullable Integer visitsLeft,
    @Nullable Boolean hasPassword,
    @Nullable Integer redirectStatus,
    @Nullable Boolean forwardQuery,
    @Nullable Boolean disabled,
    @Schema(description = "Whether the code matches in any letter case.")
        @Nullable Boolean ignoreCase) {}
