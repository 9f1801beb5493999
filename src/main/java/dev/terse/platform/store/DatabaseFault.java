package dev.terse.platform.store;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.transaction.TransactionTimedOutException;

/** The failures of PostgreSQL after which a later try may work, each with what a client is told. */
public enum DatabaseFault {
  TOO_SLOW("57014|25P03", "The request took too long. Narrow it, or try again later."),
  LOCKED("55P03", "Another change has locked the data that this request needs. Try again shortly."),
  REFUSES_WRITES(
      "53100|25006", "The database refuses writes, because its disk is full or it is read-only."),
  NO_CONNECTION(
      "53300",
      "The server is too busy: all its connections to the database are in use. Try again shortly."),
  NO_RESOURCES(
      "53.*", "The database has run out of memory or of another resource. Try again shortly."),
  /** A connection that the pool has closed fails with no state. */
  UNREACHABLE("(08|57).*|", "The database is not answering. Try again shortly.");

  private static final Pattern POOLER_REFUSAL =
      Pattern.compile(
          "authentication failed|bouncer config error|no such (database|user)|unsupported startup"
              + " parameter|SSL required");
  private static final Pattern NO_SERVER_YET =
      Pattern.compile("specified targetServerType|timed out");

  /** A pattern for PostgreSQL's error codes. */
  private final String states;

  private final String explanation;

  DatabaseFault(String states, String explanation) {
    this.states = states;
    this.explanation = explanation;
  }

  /** Returns null for any other failure. */
  public static @Nullable DatabaseFault of(Throwable failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    if (root instanceof TransactionTimedOutException) {
      return TOO_SLOW;
    } else if (root instanceof SQLTransientConnectionException) {
      // If the pool had failed to connect, its time-out would have that failure as its cause.
      return NO_CONNECTION;
    }
    return Stream.of(values())
        .filter(fault -> hasState(failure, fault.states))
        .findFirst()
        .orElse(null);
  }

  /** Whether a failure is one of these. */
  public static boolean explains(Throwable failure) {
    return of(failure) != null;
  }

  /**
   * Whether an open connection was closed, so that a new one may work at once. A time-out does not
   * count.
   */
  public static boolean wasCut(Throwable failure) {
    // A rollback on a connection that the pool has closed fails with no state, and hides the first
    // failure.
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    return hasState(failure, "0800[36]|57P0[12]|")
        && !(root instanceof SocketTimeoutException
            || root instanceof SQLTransientConnectionException);
  }

  /**
   * Whether a first connection that failed may work later. The driver and PgBouncer report a wrong
   * setting with the same error codes as an outage, so the cause has to tell them apart.
   */
  static boolean mayPassAtStart(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof PSQLException sent && sent.getServerErrorMessage() != null) {
      return explains(failure)
          && !hasState(failure, "08004")
          && !POOLER_REFUSAL.matcher(message).find();
    }
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    return root instanceof SocketException
        || root instanceof SocketTimeoutException
        || root instanceof EOFException
        || NO_SERVER_YET.matcher(message).find();
  }

  private static boolean hasState(Throwable failure, String pattern) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql
          && requireNonNullElse(sql.getSQLState(), "").matches(pattern)) {
        return true;
      }
    }
    return false;
  }

  public String explanation() {
    return explanation;
  }
}
