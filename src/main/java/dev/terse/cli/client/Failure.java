package dev.terse.cli.client;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Ends a command with a message and an exit code. */
public final class Failure extends RuntimeException {
  public static final int REFUSED = 1;
  public static final int USAGE = 2;
  public static final int UNAVAILABLE = 3;

  private final int exitCode;
  private final transient @Nullable JsonNode problem;

  public Failure(int exitCode, String message) {
    this(exitCode, message, null);
  }

  public Failure(int exitCode, String message, @Nullable JsonNode problem) {
    super(message, null, false, false);
    this.exitCode = exitCode;
    this.problem = problem;
  }

  public int exitCode() {
    return exitCode;
  }

  /** The server's problem document, if it sent one. */
  public @Nullable JsonNode problem() {
    return problem;
  }

  /** Whether the server refused with this status, blaming this field or none. */
  public boolean is(int status, String field) {
    return problem != null
        && problem.path("status").asInt(0) == status
        && problem.path("field").asString("").equals(field);
  }
}
