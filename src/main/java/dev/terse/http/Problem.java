package dev.terse.http;

import static java.util.Objects.requireNonNullElse;

import dev.terse.store.Outage;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.EofException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** A refusal, thrown where it is found and sent as an RFC 9457 problem document. */
public final class Problem extends RuntimeException {
  private static final Logger log = LoggerFactory.getLogger(Problem.class);

  private final Document document;
  private final long retryAfterSeconds;

  /** What the client receives. */
  @Schema(
      name = "Problem",
      requiredProperties = {"type", "title", "status", "detail"})
  public record Document(
      @Schema(example = "urn:terse:problem:invalid-request") String type,
      @Schema(example = "Invalid request") String title,
      @Schema(example = "400") int status,
      @Schema(example = "url has no host.") String detail,
      @Schema(description = "The field at fault, if one is.", example = "url")
          @Nullable String field,
      @Schema(
              description =
                  "With 421: the prefix of the cell that owns the code, empty for the home cell.")
          @Nullable String prefix) {}

  public Problem(ProblemType type, String detail) {
    this(type, type.status(), detail, null, type == ProblemType.UNAVAILABLE ? 2 : 0);
  }

  /** Blames one field. The cause completes a sentence that starts with the field's name. */
  public Problem(ProblemType type, String field, @Nullable String cause) {
    this(type, type.status(), field + " " + cause + ".", field, 0);
  }

  /** A problem that is already written out. */
  public Problem(Document document) {
    super(document.detail(), null, false, false);
    this.document = document;
    this.retryAfterSeconds = 0;
  }

  private Problem(
      ProblemType type, int status, String detail, @Nullable String field, long retryAfterSeconds) {
    super(detail, null, false, false);
    this.document = new Document(type.uri(), type.title(), status, detail, field, null);
    this.retryAfterSeconds = retryAfterSeconds;
  }

  public static Problem invalid(String field, @Nullable String cause) {
    return new Problem(ProblemType.INVALID_REQUEST, field, cause);
  }

  public static Problem tooManyRequests(long seconds) {
    return new Problem(
        ProblemType.TOO_MANY_REQUESTS,
        429,
        "Too many attempts. Try again in " + seconds + " s.",
        null,
        seconds);
  }

  public static Problem otherCell(String field, String prefix) {
    ProblemType type = ProblemType.OTHER_CELL;
    String owner =
        prefix.isEmpty() ? "home cell, which has no prefix" : "cell with the prefix " + prefix;
    return new Problem(
        new Document(
            type.uri(),
            type.title(),
            type.status(),
            field + " belongs to the " + owner + ".",
            field,
            prefix));
  }

  public static Problem busy() {
    return new Problem(ProblemType.UNAVAILABLE, "The server is too busy. Try again shortly.");
  }

  public static Problem databaseAway() {
    return new Problem(
        ProblemType.UNAVAILABLE, "The database is not answering. Try again shortly.");
  }

  public static Problem bodyCutShort() {
    return new Problem(ProblemType.INVALID_REQUEST, "The body did not arrive in full.");
  }

  static Problem ofStatus(int status, @Nullable String detail) {
    ProblemType type = ProblemType.forStatus(status);
    return new Problem(
        type, status, requireNonNullElse(detail, type.title()), null, status == 503 ? 2 : 0);
  }

  /** Explains any failure, and logs those that are Terse's own fault. */
  public static Problem from(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return from(failure.getCause());
    }
    if (failure instanceof Problem problem) {
      return problem;
    }
    if (failure instanceof RequestRejectedException) {
      return new Problem(
          ProblemType.INVALID_REQUEST,
          "The method, the path, a parameter or a header holds something that is not allowed.");
    }
    if (failure instanceof QueryTimeoutException) {
      return new Problem(
          ProblemType.UNAVAILABLE, "The request took too long. Narrow it, or try again later.");
    }
    if (Outage.explains(failure)) {
      return databaseAway();
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HttpException refused) {
        return ofStatus(refused.getCode(), refused.getReason());
      }
    }
    if (clientHungUp(failure)) {
      return bodyCutShort();
    }
    log.error("A request failed", failure);
    return new Problem(
        ProblemType.INTERNAL_ERROR, "The request failed. The server's log has the cause.");
  }

  /**
   * Whether the client ended the connection, or only its own half, which is no fault of Terse's.
   */
  static boolean clientHungUp(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof EofException || cause instanceof AsyncRequestNotUsableException) {
        return true;
      }
    }
    return false;
  }

  public Document document() {
    return document;
  }

  public int status() {
    return document.status();
  }

  /** The headers that go with this problem, whatever form its body takes. */
  public void headers(BiConsumer<String, String> header) {
    header.accept("Cache-Control", "no-store");
    if (retryAfterSeconds > 0) {
      header.accept("Retry-After", Long.toString(retryAfterSeconds));
    }
    if (status() == 401) {
      header.accept("WWW-Authenticate", "Bearer");
    }
  }
}
