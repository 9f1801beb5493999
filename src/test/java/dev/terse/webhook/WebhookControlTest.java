package dev.terse.webhook;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.database;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holding, pausing, changing and retrying a webhook. */
@Slow
class WebhookControlTest {
  private final String tag = word();

  private Receiver receiver() throws IOException {
    Receiver receiver = new Receiver(admin, "'events':['link.created'],'tag':'" + tag + "'");
    Cell.two.awaitChanges(database);
    return receiver;
  }

  private static void links(int count, String tag) {
    String link = "{'url':'example.com','tags':['" + tag + "']}";
    admin.post("/shorten/bulk", Collections.nCopies(count, link).toString()).expect(200);
  }

  private static UUID idOf(Receiver receiver) {
    return UUID.fromString(receiver.listed().path("id").asString());
  }

  /** Asks as a delivering node does, with every event due and no batch under way. */
  private static void assertNothingIsSent(Receiver receiver) {
    database.sql.update("update webhook_event set due_at = created_at");
    assertThat(database.number("select count(*) from webhook where leased_until > now()")).isZero();
    assertThat(Cell.one.bean(Outbox.class).lease(idOf(receiver), Duration.ZERO)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          429 | 120                            | 120
          503 | 1.5                            | 2
          429 | 99999999999999999999999        | 3600
          429 | Thu, 01 Jan 2026 00:10:00 GMT  | 600
          429 | Fri, 01 Jan 2027 00:00:00 GMT  | 3600
          429 | Wed, 01 Jan 2025 00:00:00 GMT  |
          429 | 0                              |
          429 | -5                             |
          429 | soon                           |
          429 | ''                             |
          429 |                                |
          410 |                                | 3600
          410 | 5                              | 3600
          """)
  void aReceiverCanAskForUpToAnHour(int status, String retryAfter, Integer seconds) {
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    assertThat(Hold.of(status, retryAfter, now))
        .isEqualTo(seconds == null ? null : new Hold(status, now.plusSeconds(seconds)));
  }

  @Test
  void eventsThatFailedTogetherComeBackApart() {
    Attempt third = new Attempt(UUID.randomUUID(), "", Instant.EPOCH, 3, "", null, null, 0);
    assertThat(Stream.generate(third::retryAt).limit(50).distinct())
        .hasSizeGreaterThan(10)
        .allSatisfy(at -> assertThat(at.toEpochMilli()).isBetween(8000L, 10_000L));
  }

  @ParameterizedTest
  @CsvSource({"429, 3600, On hold", "410, , Receiver gone"})
  void aHoldCoversTheWholeReceiverUntilARetry(int status, String retryAfter, String badge)
      throws IOException {
    try (Receiver receiver = receiver()) {
      receiver.behaviour =
          exchange -> {
            Stream.ofNullable(retryAfter)
                .forEach(wait -> exchange.getResponseHeaders().add("Retry-After", wait));
            exchange.sendResponseHeaders(status, -1);
          };
      links(40, tag);
      await().until(() -> receiver.listed().at("/hold/status").asInt(0) == status);
      assertNothingIsSent(receiver);
      assertThat(receiver.got).hasSizeBetween(1, Deliveries.LANES);
      new OpenApi(admin).check("GET", "/api/v1/webhooks", admin.get("/api/v1/webhooks"));
      assertThat(
              Login.of(Cell.one.keyless, Node.ADMIN_KEY).client().get("/app/admin/webhooks").body())
          .contains(badge, "nothing is sent until");

      database.sql.update("update webhook_event set due_at = now() + interval '1 hour'");
      receiver.behaviour = Receiver.status(204);
      admin.post(receiver.path + "/retry", null).expect(202);
      receiver.awaitDrained();
      assertThat(receiver.got.stream().map(Receiver.Delivery::id).distinct()).hasSize(40);
      assertThat(receiver.listed().has("hold")).isFalse();
    }
  }

  @Test
  void aHoldEndsByItselfOrWithANewUrl() throws IOException {
    try (Receiver receiver = receiver()) {
      receiver.behaviour = Receiver.status(410);
      links(1, tag);
      await().until(() -> receiver.listed().has("hold"));
      assertThat(admin.patch(receiver.path, "{'url':'" + receiver.url() + "'}").json().has("hold"))
          .isTrue();
      database.sql.update("update webhook set held_until = now()");
      database.sql.update("update webhook_event set due_at = created_at");
      receiver.awaitAttempts(2);

      receiver.behaviour =
          exchange ->
              exchange.sendResponseHeaders(
                  exchange.getRequestURI().getQuery() == null ? 410 : 204, -1);
      admin.patch(receiver.path, "{'url':'" + receiver.url() + "?moved'}").expect(200);
      database.sql.update("update webhook_event set due_at = created_at");
      receiver.awaitDrained();
    }
  }

  @Test
  void whileItIsPausedEventsWaitAndKeepTheirSecret() throws IOException {
    try (Receiver receiver = receiver()) {
      Reply paused = admin.patch(receiver.path, "{'paused':true}").expect(200);
      new OpenApi(admin).check("PATCH", "/api/v1/webhooks/{id}", paused);
      assertThat(paused.body()).contains("\"paused\":true", tag).doesNotContain("whsec_");
      links(3, tag);
      admin.post(receiver.path + "/retry", null).expect(202);
      assertNothingIsSent(receiver);

      Reply changed =
          admin.patch(receiver.path, "{'events':['link.deleted'],'tag':null}").expect(200);
      assertThat(changed.body())
          .contains("[\"link.deleted\"]", "\"paused\":true", "\"waiting\":3")
          .doesNotContain(tag);
      Login.of(Cell.one.keyless, Node.ADMIN_KEY)
          .post("/app/admin/webhooks/pause", "paused=false&id=" + idOf(receiver))
          .expect(303);
      receiver.awaitDrained();
      assertThat(receiver.got).hasSize(3);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "url | null",
        "url | 'ftp://a'",
        "events | []",
        "events | null",
        "tag | ''",
        "paused | null",
        "paused | 'x'",
        "secret | 'x'"
      })
  void aBadChangeNamesItsFieldAndChangesNothing(String field, String value) throws IOException {
    try (Receiver receiver = receiver()) {
      Object before = receiver.listed();
      assertThat(
              admin
                  .patch(receiver.path, "{'%s':%s}".formatted(field, value))
                  .expect(400)
                  .text("field"))
          .isEqualTo(field);
      assertThat(receiver.listed()).isEqualTo(before);
    }
  }

  @Test
  void aWebhookFollowsARenameButNotAMerge() throws IOException {
    links(1, tag);
    links(1, tag + "used");
    try (Receiver receiver = receiver()) {
      admin.patch("/api/v1/tags?tag=" + tag, "{'name':'" + tag + "new'}").expect(200);
      links(1, tag + "new");
      await().until(() -> receiver.got.size() == 1);
      admin.patch("/api/v1/tags?tag=" + tag + "new", "{'name':'" + tag + "used'}").expect(200);
      assertThat(receiver.listed().path("tag").asString()).isEqualTo(tag + "new");
      assertThat(
              admin
                  .get("/api/v1/edits/" + admin.get("/api/v1/edits").each("id").get(0))
                  .text("notice"))
          .contains("still used by 1 webhook");
    }
  }
}
