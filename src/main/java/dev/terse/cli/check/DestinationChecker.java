package dev.terse.cli.check;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.terse.cli.check.Verdict.Reason;
import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * Visits destinations, follows their redirects, and gives a verdict on each.
 *
 * <p>Each step of a redirect is a request of its own, so it waits in its host's queue and passes
 * the client's address check like any other. Answers are remembered by address, so a page that many
 * destinations lead to is asked for once.
 *
 * <p>To a machine that is offline, every host seems to be gone. So a host counts as gone only if it
 * fails twice, and between the two attempts a page that answered earlier answers again.
 */
final class DestinationChecker implements AutoCloseable {
  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_WITNESSES = 3;
  private static final int CACHE_BYTES = 64 << 20;
  private static final int BYTES_PER_ANSWER = 600;

  private static final Verdict BAD_ADDRESS =
      Reason.BAD_ADDRESS.because("The address cannot be requested.");
  private static final Verdict OFFLINE =
      Reason.OFFLINE.because("The host is unreachable, but no other site answered either.");

  private final HttpClient client;
  private final HostQueues hosts;
  private final Duration timeout;
  private final Cache<URI, CompletableFuture<SiteResponse>> answers =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((URI uri, CompletableFuture<SiteResponse> answer) -> weight(uri, answer))
          .build();

  private boolean seemsOffline;

  /** Starts the client, and closes it and the queues when it is closed. */
  DestinationChecker(HttpClient client, HostQueues hosts, Duration timeout) {
    this.client = client;
    this.hosts = hosts;
    this.timeout = timeout;
    client.setIdleTimeout(timeout.toMillis());
    client.setMaxRequestHeadersSize(2 * DestinationParser.MAX_BYTES);
    LifeCycle.start(client);
  }

  /** Returns a verdict for each URL. Calls {@code onEach}, on any thread, as each is visited. */
  Map<String, Verdict> check(Set<String> urls, Runnable onEach) {
    hosts.forgetIdleHosts();
    Map<String, Verdict> verdicts = visitAll(urls, onEach);
    List<String> doubtful =
        verdicts.entrySet().stream()
            .filter(entry -> entry.getValue().needsConfirming())
            .map(Map.Entry::getKey)
            .toList();
    if (!doubtful.isEmpty()
        || verdicts.values().stream().anyMatch(verdict -> verdict.reason() == Reason.NO_ANSWER)) {
      answers.asMap().values().removeIf(answer -> answer.join().verdict().needsConfirming());
      if (isOnline()) {
        verdicts.putAll(visitAll(doubtful, () -> {}));
      } else {
        seemsOffline = true;
        doubtful.forEach(url -> verdicts.put(url, OFFLINE));
      }
    }
    return verdicts;
  }

  /** Whether the verdicts so far may say more about this machine than about the destinations. */
  boolean seemsOffline() {
    return seemsOffline;
  }

  private boolean isOnline() {
    return answers.asMap().entrySet().stream()
        .filter(entry -> entry.getValue().join().status() != 0)
        .map(Map.Entry::getKey)
        .filter(uri -> !hosts.hasGivenUp(host(uri)))
        .limit(MAX_WITNESSES)
        .anyMatch(uri -> ask(uri).join().status() != 0);
  }

  private Map<String, Verdict> visitAll(Collection<String> urls, Runnable onEach) {
    Map<String, CompletableFuture<Verdict>> visits = new HashMap<>();
    for (String url : urls) {
      visits.put(url, visit(url, 0, null, true).whenComplete((verdict, failure) -> onEach.run()));
    }
    Map<String, Verdict> verdicts = new HashMap<>();
    visits.forEach((url, visit) -> verdicts.put(url, visit.join()));
    return verdicts;
  }

  /**
   * Takes one step. A destination has moved as far as permanent redirects lead from its start: what
   * comes after a temporary one, such as a sign-in page, is not its new address.
   *
   * @param permanent whether every redirect so far was permanent
   */
  private CompletableFuture<Verdict> visit(
      String url, int redirects, @Nullable String movedTo, boolean permanent) {
    if (!WebAddress.isWeb(url)) {
      return completedFuture(
          after(redirects, url, Reason.NOT_WEB.because("It is not an http or https address.")));
    }
    WebAddress address;
    URI uri;
    try {
      address = WebAddress.of(url);
      uri = address.uri();
    } catch (IllegalArgumentException malformed) {
      return completedFuture(after(redirects, url, BAD_ADDRESS));
    }
    String newAddress = permanent && redirects > 0 ? address.href() : movedTo;
    return answer(uri)
        .thenCompose(
            answer -> {
              if (answer.location() == null) {
                return completedFuture(
                    answer.reason() == Reason.WORKS && newAddress != null
                        ? new Verdict(
                            Reason.PERMANENT_REDIRECT, "It has moved for good.", newAddress)
                        : after(redirects, address.href(), answer.verdict()));
              } else if (redirects == MAX_REDIRECTS) {
                return completedFuture(
                    Reason.BAD_REDIRECT.because(
                        "The redirects do not end. The site may need cookies."));
              }
              return visit(
                  address.resolve(answer.location()),
                  redirects + 1,
                  newAddress,
                  permanent && answer.isPermanentRedirect());
            });
  }

  private static Verdict after(int redirects, String url, Verdict verdict) {
    return redirects == 0
        ? verdict
        : verdict.reason().because(verdict.detail() + " That was after a redirect to " + url);
  }

  private CompletableFuture<SiteResponse> answer(URI uri) {
    CompletableFuture<SiteResponse> mine = new CompletableFuture<>();
    CompletableFuture<SiteResponse> earlier = answers.asMap().putIfAbsent(uri, mine);
    return earlier != null
        ? earlier
        : ask(uri)
            .whenComplete(
                (answer, failure) -> {
                  mine.complete(failure == null ? answer : SiteResponse.of(failure));
                  // This weighs the entry again, now that the answer's size is known.
                  answers.put(uri, mine);
                });
  }

  private static int weight(URI uri, CompletableFuture<SiteResponse> answer) {
    String location = answer.isDone() ? answer.join().location() : null;
    return BYTES_PER_ANSWER
        + 2 * uri.toString().length()
        + (location == null ? 0 : location.length());
  }

  private CompletableFuture<SiteResponse> ask(URI uri) {
    return hosts.ask(
        host(uri),
        () -> {
          try {
            return request(uri);
          } catch (IllegalArgumentException refusedByJetty) {
            return SiteResponse.none(BAD_ADDRESS);
          }
        });
  }

  private static String host(URI uri) {
    return Destination.hostNameOf(uri.toString());
  }

  /** Many sites answer HEAD wrongly, so this sends GET, and hangs up after the headers. */
  private SiteResponse request(URI uri) {
    CompletableFuture<SiteResponse> outcome = new CompletableFuture<>();
    client
        .newRequest(uri)
        .headers(headers -> headers.put("Accept", "text/html,*/*;q=0.8"))
        .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .onResponseHeaders(
            response -> {
              outcome.complete(
                  SiteResponse.of(response.getStatus(), response.getHeaders(), Instant.now()));
              var unused = response.abort(new CancellationException());
            })
        .send(result -> outcome.complete(SiteResponse.of(result.getFailure())));
    return outcome.join();
  }

  @Override
  public void close() {
    hosts.close();
    LifeCycle.stop(client);
  }
}
