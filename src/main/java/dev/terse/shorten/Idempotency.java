package dev.terse.shorten;

import static java.util.Objects.requireNonNull;

import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.store.ChangeLog;
import dev.terse.store.Digest;
import dev.terse.store.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;

/**
 * Remembers for 24 hours which links a request made. The key is claimed in the transaction that
 * makes them, so a repeat that arrives meanwhile waits for it, and a failure leaves nothing behind.
 */
@Component
final class Idempotency {
  private static final Duration LIFETIME = Duration.ofHours(24);

  private final JdbcTemplate sql;
  private final Links links;
  private final ChangeLog changes;
  private final Clock clock;

  /** An outcome as it is kept. It holds no destination, so erasing a link need not look here. */
  record Kept(long linkId, boolean created, Problem.@Nullable Document problem) {}

  Idempotency(JdbcTemplate sql, Links links, ChangeLog changes, Clock clock) {
    this.sql = sql;
    this.links = links;
    this.changes = changes;
    this.clock = clock;
  }

  /** Does the work in the current transaction, unless it has been done under this key. */
  List<Outcome> once(String owner, String key, JsonNode request, Supplier<List<Outcome>> work) {
    UUID digest =
        Digest.shortened(
            Json.MAPPER
                .writer()
                .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                .writeValueAsString(request));
    Instant now = clock.instant();
    int claimed =
        sql.update(
            """
            insert into idempotency as old values (?, ?, ?, ?, '')
            on conflict (owner, key) do update set request = excluded.request, created_at = excluded.created_at
            where old.created_at < ?
            """,
            owner,
            key,
            digest,
            Times.toSql(now),
            Times.toSql(now.minus(LIFETIME)));
    if (claimed == 0) {
      return replay(owner, key, digest);
    }
    List<Outcome> outcomes = work.get();
    if (outcomes.stream().allMatch(Outcome.Refused.class::isInstance)) {
      // Nothing was made, so the key is free for a corrected or later try.
      sql.update("delete from idempotency where owner = ? and key = ?", owner, key);
    } else {
      sql.update(
          "update idempotency set outcomes = ? where owner = ? and key = ?",
          Json.MAPPER.writeValueAsString(outcomes.stream().map(Idempotency::keep).toList()),
          owner,
          key);
    }
    return outcomes;
  }

  private static Kept keep(Outcome outcome) {
    return outcome instanceof Outcome.Refused refused
        ? new Kept(0, false, refused.problem().document())
        : new Kept(outcome.orThrow().link().id(), outcome.orThrow().created(), null);
  }

  private List<Outcome> replay(String owner, String key, UUID digest) {
    List<String> stored =
        sql.queryForList(
            "select outcomes from idempotency where owner = ? and key = ? and request = ?",
            String.class,
            owner,
            key,
            digest);
    if (stored.isEmpty()) {
      throw new Problem(
          ProblemType.IDEMPOTENCY_KEY_REUSED,
          "Idempotency-Key",
          "was used within 24 hours with another body");
    }
    List<Kept> kept = List.of(Json.MAPPER.readValue(stored.get(0), Kept[].class));
    Map<Long, Link> made = links.byId(kept.stream().map(Kept::linkId).toList());
    return kept.stream()
        .<Outcome>map(
            each -> {
              if (each.problem() != null) {
                return new Outcome.Refused(new Problem(each.problem()));
              }
              Link link = requireNonNull(made.get(each.linkId()));
              return link.owner().equals(owner)
                  ? new Outcome.Stored(link, each.created())
                  : new Outcome.Refused(
                      new Problem(
                          ProblemType.GONE, "The link was erased or given to another owner."));
            })
        .toList();
  }

  @Scheduled(fixedDelay = 1, initialDelay = 1, timeUnit = TimeUnit.MINUTES)
  void prune() {
    changes.whileDatabaseAnswers(
        () ->
            sql.update(
                "delete from idempotency where created_at < ?",
                Times.toSql(clock.instant().minus(LIFETIME))));
  }
}
