package dev.terse.shorten;

import static java.util.Objects.requireNonNull;

import dev.terse.code.Alphabet;
import dev.terse.code.CodeGenerator;
import dev.terse.link.Draft;
import dev.terse.link.ExternalIds;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkEvent;
import dev.terse.link.LinkInserts;
import dev.terse.link.Links;
import dev.terse.link.PathClaims;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Draws a code for each draft, inserts the link unless the code is taken, and draws again. */
@Service
public final class ShortenService {
  private static final int SECRET_LENGTH = 20;

  private final Links links;
  private final LinkAccess access;
  private final LinkInserts inserts;
  private final PathClaims paths;
  private final ExternalIds externalIds;
  private final Fill fill;
  private final ShortenMetrics metrics;
  private final ApplicationEventPublisher events;
  private final int maxAttempts;
  private final CodeGenerator codes;
  private final CodeGenerator secrets;

  /** One draft on its way to an outcome. */
  private static final class Pending {
    final Draft draft;
    int collisions;
    int reservedLength;
    @Nullable Outcome outcome;

    Pending(Draft draft) {
      this.draft = draft;
    }
  }

  ShortenService(
      Links links,
      LinkAccess access,
      LinkInserts inserts,
      PathClaims paths,
      ExternalIds externalIds,
      Fill fill,
      ThisCell cell,
      CodeSettings settings,
      ShortenMetrics metrics,
      ApplicationEventPublisher events) {
    this.links = links;
    this.access = access;
    this.inserts = inserts;
    this.paths = paths;
    this.externalIds = externalIds;
    this.fill = fill;
    this.metrics = metrics;
    this.events = events;
    this.maxAttempts = settings.maxAttempts();
    this.codes = new CodeGenerator(fill.alphabet(), cell.prefixes());
    this.secrets = new CodeGenerator(Alphabet.BASE62, cell.prefixes());
  }

  /** Stores drafts in the current transaction, and returns their outcomes in the same order. */
  public List<Outcome> store(List<Draft> drafts) {
    List<Pending> batch = drafts.stream().map(Pending::new).toList();
    List<Link> created = new ArrayList<>();
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            // The commit may have succeeded despite an error, and clearing a cached miss is
            // harmless.
            events.publishEvent(new LinkEvent.Created(created));
            batch.forEach(
                status == STATUS_COMMITTED
                    ? pending -> count(pending)
                    : pending -> release(pending));
          }
        });
    refuseImpossible(batch);
    for (List<Pending> open = unsettled(batch); !open.isEmpty(); open = unsettled(open)) {
      created.addAll(attempt(open));
    }
    fill.tally(created);
    events.publishEvent(new LinkEvent.Inserted(created));
    return batch.stream().map(pending -> requireNonNull(pending.outcome)).toList();
  }

  private static List<Pending> unsettled(List<Pending> batch) {
    return batch.stream().filter(pending -> pending.outcome == null).toList();
  }

  /** Settles the drafts that could not be stored under any code. */
  private void refuseImpossible(List<Pending> batch) {
    Predicate<Pending> hasId = pending -> pending.draft.settings().externalId() != null;
    Problem obstacle = batch.stream().anyMatch(hasId) ? externalIds.obstacle() : null;
    for (Pending pending : batch) {
      Problem refusal =
          hasId.test(pending) && obstacle != null ? obstacle : access.refusalOf(pending.draft);
      pending.outcome = refusal == null ? null : new Outcome.Refused(refusal);
    }
  }

  private Set<Link> attempt(List<Pending> batch) {
    List<Link> candidates = batch.stream().map(this::candidate).toList();
    List<PathClaims.Claim> claims = new ArrayList<>();
    candidates.forEach(link -> claims.add(batch.get(claims.size()).draft.claim(link.code())));
    Map<Integer, Problem> refusals = paths.claim(claims);
    IntStream allowed = IntStream.range(0, batch.size()).filter(i -> !refusals.containsKey(i));
    Set<Link> inserted = inserts.insertUnlessTaken(allowed.mapToObj(candidates::get).toList());
    List<Link> left = candidates.stream().filter(link -> !inserted.contains(link)).toList();
    Map<UUID, Link> reusable =
        links.byReuseKey(left.stream().map(Link::reuseKey).filter(Objects::nonNull).toList());
    Stream<ExternalId> ids =
        left.stream().flatMap(link -> Stream.ofNullable(ExternalId.of(link.settings())));
    Map<ExternalId, Long> takenIds = externalIds.holders(ids.toList());
    for (int i = 0; i < batch.size(); i++) {
      Pending pending = batch.get(i);
      Link candidate = candidates.get(i);
      if (inserted.contains(candidate)) {
        pending.outcome = new Outcome.Stored(candidate, true);
        continue;
      }
      release(pending);
      Link existing = reusable.get(candidate.reuseKey());
      if (existing != null) {
        pending.outcome = new Outcome.Stored(existing, false);
      } else if (takenIds.containsKey(ExternalId.of(candidate.settings()))) {
        pending.outcome = new Outcome.Refused(ExternalId.taken());
      } else if (pending.draft.code() != null) {
        pending.outcome = new Outcome.Refused(refusals.getOrDefault(i, LinkInserts.aliasTaken()));
      } else if (++pending.collisions == maxAttempts) {
        String cause =
            "No free code was found in %d attempts. The operator can raise TERSE_CODE_LENGTH or turn on TERSE_CODE_GROW."
                .formatted(maxAttempts);
        pending.outcome = new Outcome.Refused(new Problem(ProblemType.CODES_EXHAUSTED, cause));
      }
    }
    return inserted;
  }

  private Link candidate(Pending pending) {
    Draft draft = pending.draft;
    if (draft.code() != null) {
      return new Link(draft, draft.code(), draft.style() == Draft.Style.ANY_CASE);
    }
    if (draft.style() == Draft.Style.SECRET) {
      return new Link(draft, secrets.draw(SECRET_LENGTH), false);
    }
    pending.reservedLength = fill.reserve();
    return new Link(
        draft, codes.draw(pending.reservedLength), fill.alphabet().equals(Alphabet.BASE36));
  }

  private void release(Pending pending) {
    if (pending.reservedLength > 0) {
      fill.release(pending.reservedLength);
      pending.reservedLength = 0;
    }
  }

  private void count(Pending pending) {
    if (pending.draft.code() == null) {
      metrics.drew(pending.collisions, requireNonNull(pending.outcome));
    }
  }
}
