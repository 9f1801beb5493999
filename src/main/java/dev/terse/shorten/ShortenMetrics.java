package dev.terse.shorten;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Counts draws, collisions and outcomes. */
@Component
final class ShortenMetrics {
  private final Counter draws;
  private final Counter collisions;
  private final Counter retries;
  private final Counter exhausted;
  private final DistributionSummary attempts;
  private final Map<Result, Counter> results = new EnumMap<>(Result.class);

  private enum Result {
    CREATED,
    REUSED,
    REJECTED,
    FAILED
  }

  ShortenMetrics(MeterRegistry meters) {
    draws =
        Counter.builder("terse.code.draws")
            .description("Codes offered to the database")
            .register(meters);
    collisions =
        Counter.builder("terse.code.collisions")
            .description("Drawn codes that were taken")
            .register(meters);
    retries =
        Counter.builder("terse.code.retries")
            .description("Draws made after a collision")
            .register(meters);
    exhausted =
        Counter.builder("terse.code.exhausted")
            .description("Requests that ran out of attempts")
            .register(meters);
    attempts =
        DistributionSummary.builder("terse.code.attempts")
            .description("Draws per link")
            .serviceLevelObjectives(1, 2, 3, 5, 10, 25, 50, 100)
            .register(meters);
    for (Result result : Result.values()) {
      results.put(
          result,
          meters.counter("terse.shorten", "result", result.name().toLowerCase(Locale.ROOT)));
    }
  }

  /** Counts the draws for one draft: its collisions, and the last draw if that made the link. */
  void drew(int collided, Outcome outcome) {
    boolean created = outcome instanceof Outcome.Stored stored && stored.created();
    int drawn = collided + (created ? 1 : 0);
    draws.increment(drawn);
    collisions.increment(collided);
    retries.increment(Math.max(0, drawn - 1));
    if (created) {
      attempts.record(drawn);
    } else if (outcome instanceof Outcome.Refused) {
      exhausted.increment();
    }
  }

  void answered(Outcome outcome) {
    Result result;
    if (outcome instanceof Outcome.Refused refused) {
      result = refused.problem().status() < 500 ? Result.REJECTED : Result.FAILED;
    } else {
      result = outcome.orThrow().created() ? Result.CREATED : Result.REUSED;
    }
    requireNonNull(results.get(result)).increment();
  }
}
