package dev.terse.link.settings;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import org.jspecify.annotations.Nullable;

/**
 * The ID by which one owner's other program knows a link. A deleted link keeps it, and an erased
 * one does not.
 */
public record ExternalId(String owner, String text) {
  public static final int MAX_LENGTH = 255;

  public static @Nullable ExternalId of(LinkSettings settings) {
    return settings.externalId() == null
        ? null
        : new ExternalId(settings.owner(), settings.externalId());
  }

  public static Problem taken() {
    return new Problem(ProblemType.CONFLICT, "externalId", "belongs to another link of this owner");
  }

  public static boolean isTaken(Problem problem) {
    return problem.is(ProblemType.CONFLICT, "externalId");
  }
}
