package dev.terse.webhook;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.ChangeLog;
import dev.terse.platform.store.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** What an admin can do with webhooks. */
@Component
public record Webhooks(
    JdbcTemplate sql, ChangeLog changes, Audit audit, Outbox outbox, Backlog backlog, Clock clock) {
  public static final List<String> EVENTS =
      List.of(Webhook.CREATED, Webhook.UPDATED, Webhook.DELETED, Webhook.CLICKED);

  private static final int MAX_URL = 2048;
  private static final SecureRandom random = new SecureRandom();

  /** A webhook as an admin sees it. */
  @Schema(
      name = "Webhook",
      requiredProperties = {"id", "url", "events", "createdAt", "waiting", "givenUp", "paused"})
  public record View(
      UUID id,
      String url,
      List<String> events,
      @Nullable String tag,
      Instant createdAt,
      @Schema(
              description =
                  "The events that have not been delivered yet. Above 10,000, it is the latest"
                      + " background count.")
          long waiting,
      @Schema(description = "The events that will never be delivered.") long givenUp,
      @Schema(description = "While it is paused, its events wait.") boolean paused,
      @Schema(description = "Given while the receiver is left alone, after a 410 or a Retry-After.")
          @Nullable Hold hold,
      @Schema(description = "The key to the signatures. It is shown only when the webhook is made.")
          @Nullable String secret) {}

  /** A change to a webhook. What is left out stays as it is. */
  @Schema(name = "WebhookPatch")
  public record Patch(
      @Schema(example = "https://crm.example/terse") @Nullable String url,
      @Schema(example = "[\"link.created\"]") @Nullable List<String> events,
      @Schema(
              types = {"string", "null"},
              description = "Null removes the tag.")
          @Nullable String tag,
      @Nullable Boolean paused) {}

  public View create(
      Caller caller, @Nullable String url, @Nullable List<String> events, @Nullable String tag) {
    byte[] key = new byte[32];
    random.nextBytes(key);
    View made =
        new View(
            UUID.randomUUID(),
            address(url),
            types(events),
            tag == null ? null : Setting.tag("tag", tag),
            clock.instant().truncatedTo(ChronoUnit.MICROS),
            0,
            0,
            false,
            null,
            "whsec_" + Base64.getEncoder().encodeToString(key));
    String insert =
        "insert into webhook select ?, ?, ?, ?, ?, ? where (select count(*) from webhook) < "
            + Receivers.MOST;
    Object types = made.events().toArray(String[]::new);
    Object[] values = {
      made.id(), made.url(), types, made.tag(), made.secret(), Times.toSql(made.createdAt())
    };
    BooleanSupplier write = () -> changes.write(ChangeLog.Topic.WEBHOOKS, insert, values);
    if (!audit.recordIf(
        caller, Audit.Action.WEBHOOK_CREATED, label(made.id(), made.url()), write)) {
      throw new Problem(ProblemType.CONFLICT, "There are " + Receivers.MOST + " webhooks already.");
    }
    return made;
  }

  /** Whether the host is public is checked at each connection, because its addresses can change. */
  private static String address(@Nullable String given) {
    String url = Input.line("url", given, MAX_URL).strip();
    URI uri;
    try {
      uri = new URI(new URI(url).toASCIIString());
    } catch (URISyntaxException malformed) {
      throw Problem.invalid(
          "url", "is not a valid URL: " + malformed.getReason().toLowerCase(Locale.ROOT));
    }
    if (!url.matches("(?i)https?://.*")
        || uri.getHost() == null
        || uri.getPort() == 0
        || uri.getPort() > 65535) {
      throw Problem.invalid(
          "url",
          "must start with https:// or http://, followed by a host of ASCII letters, digits, dots"
              + " and hyphens, and an optional port");
    }
    if (uri.getRawUserInfo() != null) {
      throw Problem.invalid(
          "url", "must not hold a user name or a password. The signature shows who sent an event");
    }
    return uri.toString();
  }

  private static List<String> types(@Nullable List<String> events) {
    if (events == null || events.isEmpty() || !new HashSet<>(EVENTS).containsAll(events)) {
      throw Problem.invalid("events", "must be one or more of " + String.join(", ", EVENTS));
    }
    return EVENTS.stream().filter(events::contains).toList();
  }

  public List<View> all() {
    Map<UUID, Long> waiting = backlog.waiting();
    return sql.query(
        "select * from webhook order by created_at, id",
        (row, n) ->
            new View(
                row.getObject("id", UUID.class),
                row.getString("url"),
                List.of((String[]) row.getArray("events").getArray()),
                row.getString("tag"),
                requireNonNull(Times.read(row, "created_at")),
                waiting.getOrDefault(row.getObject("id", UUID.class), 0L),
                row.getLong("given_up"),
                row.getBoolean("paused"),
                holdOf(row),
                null));
  }

  private @Nullable Hold holdOf(ResultSet row) throws SQLException {
    Instant until = Times.read(row, "held_until");
    return until != null && until.isAfter(clock.instant())
        ? new Hold(row.getInt("held_by"), until)
        : null;
  }

  /** The secret and the waiting events stay. A new URL ends the hold that the old one asked for. */
  public void change(Caller caller, UUID id, Patch patch, boolean removesTag) {
    String url = patch.url() == null ? null : address(patch.url());
    Object events = patch.events() == null ? null : types(patch.events()).toArray(String[]::new);
    String tag = patch.tag() == null ? null : Setting.tag("tag", patch.tag());
    String update =
        """
        update webhook set url = coalesce(new_url, url), events = coalesce(?::text[], events),
          tag = case when not ? then coalesce(?, tag) end, paused = coalesce(?, paused),
          held_until = case when coalesce(new_url, url) = url then held_until end
        from cast(? as text) new_url where id = ?
        """;
    String subject =
        label(id, url == null ? urlOf(id) : url)
            + (patch.paused() == null ? "" : patch.paused() ? " is paused" : " is not paused");
    BooleanSupplier write =
        () ->
            changes.write(
                ChangeLog.Topic.WEBHOOKS, update, events, removesTag, tag, patch.paused(), url, id);
    if (!audit.recordIf(caller, Audit.Action.WEBHOOK_UPDATED, subject, write)) {
      throw notFound();
    }
  }

  View get(UUID id) {
    return all().stream()
        .filter(webhook -> webhook.id().equals(id))
        .findAny()
        .orElseThrow(Webhooks::notFound);
  }

  /** Makes the waiting events due now, also if the receiver has asked for a wait. */
  public void retry(UUID id) {
    if (!outbox.retryNow(id)) {
      throw notFound();
    }
  }

  /** The latest attempts, newest first. */
  public List<Attempt> deliveries(UUID id) {
    return sql.queryForList("select attempts from webhook where id = ?", String.class, id).stream()
        .findAny()
        .map(json -> List.of(Json.MAPPER.readValue(json, Attempt[].class)))
        .orElseThrow(Webhooks::notFound);
  }

  /** Queues a trial event, which is delivered like any other. */
  public void sendTrial(UUID id) {
    if (outbox.add(id, List.of(outbox.event(Webhook.TRIAL, List.of(), Map.of("webhookId", id))))
        == 0) {
      throw notFound();
    }
  }

  public void remove(Caller caller, UUID id) {
    if (!audit.recordIf(
        caller,
        Audit.Action.WEBHOOK_REMOVED,
        label(id, urlOf(id)),
        () -> changes.write(ChangeLog.Topic.WEBHOOKS, "delete from webhook where id = ?", id))) {
      throw notFound();
    }
    // The next check of the backlog drops the rest.
    outbox.dropIfRemoved(id);
  }

  private String urlOf(UUID id) {
    return sql.queryForList("select url from webhook where id = ?", String.class, id).stream()
        .findAny()
        .orElseThrow(Webhooks::notFound);
  }

  /** The audit trail gets only the host, because the rest of the URL may be a secret. */
  private static String label(UUID id, String url) {
    return URI.create(url).getHost() + " (" + id + ")";
  }

  private static Problem notFound() {
    return new Problem(ProblemType.NOT_FOUND, "There is no webhook with this ID.");
  }
}
