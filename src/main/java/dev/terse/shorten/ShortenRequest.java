package dev.terse.shorten;

import dev.terse.link.Options;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of {@code POST /shorten}. */
@Schema(requiredProperties = "url", example = "{\"url\": \"https://example.com/a\"}")
public record ShortenRequest(
    @Schema(description = "The destination, up to 65,536 bytes once encoded.") @Nullable String url,
    @Schema(description = "A chosen code, of 1 to 128 letters, digits or emoji.")
        @Nullable String alias,
    @Schema(description = "Draw an unguessable code of 20 characters.") @Nullable Boolean secret,
    @Schema(description = "Default true: hand out the owner's existing plain link for this URL.")
        @Nullable Boolean reuse,
    @Schema(description = "A registered domain. Default: the base URL's.") @Nullable String domain,
    @Nullable String title,
    @Nullable List<String> tags,
    @Schema(format = "date-time") @Nullable String startsAt,
    @Schema(format = "date-time") @Nullable String expiresAt,
    @Nullable Integer maxVisits,
    @Nullable String password,
    @Schema(description = "301, 302 (default), 307 or 308.") @Nullable Integer redirectStatus,
    @Schema(description = "Append the visitor's query to the destination's.")
        @Nullable Boolean forwardQuery)
    implements Options.Given {}
