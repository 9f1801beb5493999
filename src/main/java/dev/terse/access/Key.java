package dev.terse.access;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An API key, without its secret. */
public record Key(
    UUID id,
    @Schema(example = "newsletter") String name,
    @Schema(example = "marketing") String owner,
    Role role,
    Instant createdAt,
    @Nullable Instant expiresAt) {}
