package dev.terse.platform.http;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.store.DatabaseFault;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.EofException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** A refusal, thrown where it is found and sent as an RFC 9457 problem document. */
public final class Problem extends RuntimeException {
  public static final int UNAVAILABLE_RETRY_SECONDS = 2;

  private static final Logger log = LoggerFactory.getLogger(Problem.class);

  private final Document document;
  private long retryAfterSeconds;
  private String predicate;
  private @Nullable String otherField;

  /**
   * What the client receives. It is not Spring's {@code ProblemDetail}, because idempotency records
   * store it, and because OpenAPI must list its two extra fields.
   */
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
    this(type.document(type.status(), detail, null, null));
  }

  /** Blames one field. The cause completes a sentence that starts with the field's name. */
  public Problem(ProblemType type, String field, @Nullable String cause) {
    this(type.document(type.status(), "", null, null), field, cause + ".");
  }

  private Problem(Document kind, String field, String predicate) {
    this(
        new Document(
            kind.type, kind.title, kind.status, field + " " + predicate, field, kind.prefix));
    this.predicate = predicate;
  }

  public Problem(Document document) {
    super(document.detail(), null, false, false);
    this.document = document;
    predicate = document.detail();
    retryAfterSeconds = is(ProblemType.UNAVAILABLE) ? UNAVAILABLE_RETRY_SECONDS : 0;
  }

  public static Problem invalid(String detail) {
    return new Problem(ProblemType.INVALID_REQUEST, detail);
  }

  public static Problem invalid(String field, @Nullable String cause) {
    return new Problem(ProblemType.INVALID_REQUEST, field, cause);
  }

  /** Blames a field for not going with another, whose name replaces %s in the cause. */
  public static Problem conflicting(String field, String cause, String otherField) {
    Problem problem = invalid(field, cause.formatted(otherField));
    problem.otherField = otherField;
    return problem;
  }

  public static Problem tooManyRequests(long seconds) {
    String detail = "Too many attempts. Try again in " + seconds + " s.";
    Problem problem = new Problem(ProblemType.TOO_MANY_REQUESTS, detail);
    problem.retryAfterSeconds = seconds;
    return problem;
  }

  public static Problem otherCell(String field, String prefix) {
    String owner =
        prefix.isEmpty() ? "home cell, which has no prefix" : "cell with the prefix " + prefix;
    Document document = ProblemType.OTHER_CELL.document(421, "", null, prefix);
    return new Problem(document, field, "belongs to the " + owner + ".");
  }

  public static Problem busy() {
    return new Problem(ProblemType.UNAVAILABLE, "The server is too busy. Try again shortly.");
  }

  public static Problem of(DatabaseFault fault) {
    return new Problem(ProblemType.UNAVAILABLE, fault.explanation());
  }

  public static Problem bodyCutShort() {
    return Problem.invalid("The body did not arrive in full.");
  }

  static Problem ofStatus(int status, @Nullable String detail) {
    ProblemType type = ProblemType.forStatus(status);
    return new Problem(type.document(status, requireNonNullElse(detail, type.title()), null, null));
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
      return Problem.invalid(
          "The method, the path, a parameter or a header holds something that is not allowed.");
    }
    DatabaseFault fault = DatabaseFault.of(failure);
    if (fault != null) {
      return of(fault);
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

  /** The same refusal, blamed on the list that holds the item at fault. */
  public Problem inItem(String list, String item) {
    return new Problem(document, list, "has a fault in " + item + ": " + document.detail());
  }

  public boolean is(ProblemType type) {
    return document.type().equals(type.uri());
  }

  public boolean is(ProblemType type, String field) {
    return is(type) && field.equals(document.field());
  }

  /** What the detail says of the field at fault, without the field's name. */
  public String predicate() {
    return predicate;
  }

  public Document document() {
    return document;
  }

  /** The second field that the detail names, if it names one. */
  public @Nullable String otherField() {
    return otherField;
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
