package dev.terse.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import dev.terse.platform.http.Proxies;
import dev.terse.platform.outbound.Outbound;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.StringRequestContent;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.util.InetAddressSet;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Signs one event and posts it to its receiver. */
@Component
final class Sender implements DisposableBean {
  static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_ANSWER_BYTES = 16 << 10;

  private final InetAddressSet allowed;
  private final Clock clock;
  private @Nullable HttpClient client;

  Sender(@Value("${terse.webhook-allow:}") String allow, Clock clock) {
    this.allowed = Proxies.ranges("TERSE_WEBHOOK_ALLOW", allow);
    this.clock = clock;
  }

  /**
   * Completes within {@link #TIMEOUT}. The status alone decides, so an answer's body that is cut
   * off does no harm.
   *
   * @param onHold is called first, if the receiver asks to be left alone
   */
  CompletableFuture<Attempt> send(Webhook webhook, Outbox.Waiting event, Consumer<Hold> onHold) {
    Instant at = clock.instant().truncatedTo(ChronoUnit.MICROS);
    long started = System.nanoTime();
    String signature = sign(webhook, event, at);
    AtomicLong answerBytes = new AtomicLong();
    CompletableFuture<Attempt> attempt = new CompletableFuture<>();
    client()
        .POST(URI.create(webhook.url()))
        .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .headers(
            headers ->
                headers
                    .put("webhook-id", event.id().toString())
                    .put("webhook-timestamp", at.getEpochSecond())
                    .put("webhook-signature", signature))
        .body(new StringRequestContent("application/json", event.body(), UTF_8))
        .onResponseContent(
            (response, content) -> {
              if (answerBytes.addAndGet(content.remaining()) > MAX_ANSWER_BYTES) {
                var unused = response.abort(new IOException("The answer is too long."));
              }
            })
        .send(
            result -> {
              int status = result.getResponse().getStatus();
              boolean delivered = status / 100 == 2;
              String retryAfter = result.getResponse().getHeaders().get(HttpHeader.RETRY_AFTER);
              Hold hold = delivered ? null : Hold.of(status, retryAfter, clock.instant());
              if (hold != null) {
                onHold.accept(hold);
              }
              int number = event.failures() + 1;
              attempt.complete(
                  new Attempt(
                      event.id(),
                      event.type(),
                      at,
                      number,
                      Attempt.resultOf(number, delivered),
                      status == 0 ? null : status,
                      delivered ? null : explain(status, result.getFailure()),
                      TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started)));
            });
    return attempt;
  }

  private static String sign(Webhook webhook, Outbox.Waiting event, Instant at) {
    try {
      return new com.standardwebhooks.Webhook(webhook.secret())
          .sign(event.id().toString(), at.getEpochSecond(), event.body());
    } catch (WebhookSigningException | EmptyWebhookSecretException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** The words are fixed, because a failure's own message may quote what the receiver sent. */
  private static String explain(int status, @Nullable Throwable failure) {
    if (status != 0) {
      return "The receiver answered "
          + status
          + (status / 100 == 3 ? ", and redirects are not followed." : ".");
    } else if (failure instanceof Outbound.NotPublic) {
      return "The host has no public address, and TERSE_WEBHOOK_ALLOW does not allow its"
          + " addresses.";
    } else if (failure instanceof UnknownHostException) {
      return "The host was not found.";
    } else if (failure instanceof ConnectException) {
      return "The receiver accepted no connection.";
    } else if (failure instanceof SSLException) {
      return "The TLS connection failed. Check the receiver's certificate.";
    } else if (failure instanceof TimeoutException || failure instanceof SocketTimeoutException) {
      return "The receiver did not answer within " + TIMEOUT.toSeconds() + " seconds.";
    }
    return "The connection ended without an HTTP answer.";
  }

  /** The client starts with the first event, so a node that has no webhooks does not pay for it. */
  private synchronized HttpClient client() {
    if (client == null) {
      HttpClient fresh = Outbound.client(allowed);
      // Receivers can share a host, and a slow one must not use up the others' connections.
      fresh.setMaxConnectionsPerDestination(Receivers.MOST * Deliveries.LANES);
      LifeCycle.start(fresh);
      client = fresh;
    }
    return client;
  }

  @Override
  public synchronized void destroy() {
    LifeCycle.stop(client);
  }
}
