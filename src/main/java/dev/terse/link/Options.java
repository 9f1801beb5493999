package dev.terse.link;

import static java.util.Objects.requireNonNullElse;

import dev.terse.http.Input;
import dev.terse.http.Problem;
import jakarta.persistence.Embeddable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can be set on a link beside its destination. It checks itself. */
@Embeddable
public record Options(
    @Nullable String title,
    List<String> tags,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    @Nullable Integer maxVisits,
    @Nullable String passwordHash,
    int redirectStatus,
    boolean forwardQuery) {

  public static final int MAX_TITLE = 500;
  public static final int MAX_TAGS = 20;
  public static final Options NONE =
      new Options(null, List.of(), null, null, null, null, 302, false);

  /** The options as a request gives them. */
  public interface Given {
    @Nullable String title();

    @Nullable List<String> tags();

    @Nullable String startsAt();

    @Nullable String expiresAt();

    @Nullable Integer maxVisits();

    @Nullable Integer redirectStatus();

    @Nullable Boolean forwardQuery();
  }

  public static Options of(Given given, @Nullable String passwordHash) {
    String title = given.title();
    List<String> tags = requireNonNullElse(given.tags(), List.of());
    Integer maxVisits = given.maxVisits();
    int status = requireNonNullElse(given.redirectStatus(), 302);
    Instant startsAt = Input.time("startsAt", given.startsAt());
    Instant expiresAt = Input.time("expiresAt", given.expiresAt());
    if (tags.size() > MAX_TAGS) {
      throw Problem.invalid("tags", "may have at most " + MAX_TAGS + " items");
    }
    if (status != 301 && status != 302 && status != 307 && status != 308) {
      throw Problem.invalid("redirectStatus", "must be 301, 302, 307 or 308");
    }
    if (startsAt != null && expiresAt != null && !expiresAt.isAfter(startsAt)) {
      throw Problem.invalid("expiresAt", "must be after startsAt");
    }
    return new Options(
        title == null || title.isBlank() ? null : Input.line("title", title, MAX_TITLE).strip(),
        tags.stream().map(tag -> tag("tags", tag)).distinct().toList(),
        startsAt,
        expiresAt,
        maxVisits == null ? null : Input.between("maxVisits", maxVisits, 1, Integer.MAX_VALUE),
        passwordHash,
        status,
        requireNonNullElse(given.forwardQuery(), false));
  }

  public static String tag(String field, @Nullable String tag) {
    return Input.line(field, requireNonNullElse(tag, ""), 64).strip();
  }

  /**
   * Whether the destination is hidden from those who have not passed a password or spent a visit.
   */
  public boolean protect() {
    return passwordHash != null || maxVisits != null;
  }
}
