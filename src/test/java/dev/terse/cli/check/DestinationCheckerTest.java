package dev.terse.cli.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.cli.check.Verdict.Reason;
import dev.terse.platform.outbound.Outbound;
import dev.terse.testing.WebSite;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jetty.util.Promise;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Every URL here names one of this test's two loopback servers. The resolver makes one of them
 * allowed, and plays the failures of the network.
 */
class DestinationCheckerTest {
  private final WebSite site = new WebSite();
  private final WebSite other = new WebSite();

  /** What the next connections to each port fail with. */
  private final Map<Integer, Queue<Exception>> failures = new ConcurrentHashMap<>();

  private DestinationChecker checker = checker(Duration.ofSeconds(30));

  private DestinationChecker checker(Duration timeout) {
    return new DestinationChecker(
        Outbound.client(address -> address.getHostName().equals("allowed"), this::resolve),
        new HostQueues(Duration.ZERO),
        timeout);
  }

  private void resolve(
      String host, int port, Map<String, Object> context, Promise<List<InetSocketAddress>> found) {
    Exception failure = failures.getOrDefault(port, new ConcurrentLinkedQueue<>()).poll();
    if (failure != null) {
      found.failed(failure);
      return;
    }
    WebSite server = port == site.address().getPort() ? site : other;
    try {
      InetAddress labelled =
          InetAddress.getByAddress(
              server == site ? "allowed" : "refused", server.address().getAddress().getAddress());
      found.succeeded(List.of(new InetSocketAddress(labelled, server.address().getPort())));
    } catch (UnknownHostException impossible) {
      found.failed(impossible);
    }
  }

  private void fail(WebSite server, Exception... inTurn) {
    failures.put(server.address().getPort(), new ConcurrentLinkedQueue<>(List.of(inTurn)));
  }

  private static Exception unknown() {
    return new UnknownHostException("temporary.test: Name or service not known");
  }

  private Verdict check(String url) {
    return checker.check(Set.of(url), () -> {}).get(url);
  }

  @AfterEach
  void close() {
    checker.close();
    site.close();
    other.close();
  }

  @Test
  void onlyAMissingPageIsBroken() {
    Map.of(
            Reason.WORKS, List.of(200, 204),
            Reason.NOT_FOUND, List.of(404, 410),
            Reason.DENIED, List.of(401, 403, 407, 451, 999),
            Reason.OTHER_STATUS, List.of(302, 400, 405, 500, 502))
        .forEach(
            (reason, statuses) ->
                assertThat(statuses)
                    .allMatch(status -> check(site.page("/" + status, status)).reason() == reason));
    assertThat(check(site.page("/wall", 404, "cf-mitigated", "challenge")).reason())
        .isEqualTo(Reason.DENIED);
    assertThat(check(site.page("/busy", 429)).reason()).isEqualTo(Reason.BUSY);
    assertThat(checker.seemsOffline()).isFalse();
  }

  @Test
  void theNewAddressIsWhereThePermanentRedirectsEnd() {
    site.page("/sign-in", 200);
    site.page("/account", 301, "Location", "/sign-in");
    site.page("/a/new", 302, "Location", "/account");
    site.page("/a/b/older", 308, "Location", "../new?x=1");
    assertThat(check(site.page("/old", 301, "Location", "a/b/older") + "#part").movedTo())
        .isEqualTo(site.url("/a/new?x=1#part"));
    assertThat(check(site.url("/a/new")).reason()).isEqualTo(Reason.WORKS);
  }

  @Test
  void aMoveToAMissingPageIsBroken() {
    Verdict verdict = check(site.page("/old", 301, "Location", "/missing"));
    assertThat(verdict.reason()).isEqualTo(Reason.NOT_FOUND);
    assertThat(verdict.detail()).endsWith(site.url("/missing"));
  }

  @Test
  void aLocationIsReadAsABrowserReadsIt() {
    WebAddress from = WebAddress.of("https://a.test/b/c?d=/e#f");
    String rawUtf8 = new String("/ü".getBytes(UTF_8), ISO_8859_1);
    assertThat(
            Stream.of("?q", "//g.test", "h i#j", "../../k", "", rawUtf8, "HTTP://L.test:80")
                .map(location -> WebAddress.of(from.resolve(location)).href()))
        .containsExactly(
            "https://a.test/b/c?q#f",
            "https://g.test/#f",
            "https://a.test/b/h%20i#j",
            "https://a.test/k#f",
            "https://a.test/b/c?d=/e#f",
            "https://a.test/%C3%BC#f",
            "http://l.test/#f");
  }

  @Test
  void everyStepOfARedirectMustBeAllowed() {
    site.page("/second", 307, "Location", other.page("/inside", 200));
    assertThat(check(site.page("/first", 301, "Location", "/second")).reason())
        .isEqualTo(Reason.NOT_PUBLIC);
    assertThat(other.asked()).isEmpty();
  }

  @Test
  void redirectsThatLeadNowhereAreNotCalledBroken() {
    site.page(
        "/",
        exchange ->
            WebSite.answer(301, "Location", exchange.getRequestURI() + "x").handle(exchange));
    assertThat(check(site.url("/?")).reason()).isEqualTo(Reason.BAD_REDIRECT);
    assertThat(site.asked()).hasSize(11);
    assertThat(check(site.page("/app", 302, "Location", "myapp://open")).reason())
        .isEqualTo(Reason.NOT_WEB);
    assertThat(check(site.page("/bad", 302, "Location", "http://[")).reason())
        .isEqualTo(Reason.BAD_ADDRESS);
  }

  @Test
  void aSharedPageIsAskedForOnce() {
    String shared = site.page("/shared", 200);
    checker.check(
        Set.of(shared, shared + "#a", site.page("/b", 302, "Location", shared)), () -> {});
    assertThat(check(shared + "#later").reason()).isEqualTo(Reason.WORKS);
    assertThat(site.targets()).containsExactlyInAnyOrder("/shared", "/b");
  }

  @Test
  void anUnusualAddressIsSentWithoutItsPassword() {
    String longTarget = "/long?" + "x".repeat(60_000);
    for (String target : List.of("/a//b%2Fc;d/[e]?f={g}|%FF&h=100%", longTarget)) {
      assertThat(check(site.url(target).replace("//127", "//me:secret@127")).reason())
          .isEqualTo(Reason.NOT_FOUND);
    }
    assertThat(site.targets())
        .containsExactly("/a//b%2Fc;d/%5Be%5D?f=%7Bg%7D%7C%FF&h=100%25", longTarget);
    assertThat(site.asked()).noneMatch(asked -> asked.headers().containsKey("Authorization"));
  }

  @Test
  void anEndlessBodyIsNotRead() {
    AtomicBoolean hungUp = new AtomicBoolean();
    checker.close();
    checker = checker(Duration.ofMinutes(10));
    String url =
        site.page(
            "/endless",
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              try {
                while (true) {
                  exchange.getResponseBody().write(new byte[8192]);
                }
              } catch (IOException closed) {
                hungUp.set(true);
              }
            });
    assertThat(check(url).reason()).isEqualTo(Reason.WORKS);
    await().untilTrue(hungUp);
  }

  @Test
  void aSiteThatNeverAnswersIsUnsure() {
    checker.close();
    checker = checker(Duration.ofMillis(100));
    String url = site.page("/", exchange -> await().forever().until(() -> false));
    assertThat(check(url)).isEqualTo(Reason.NO_ANSWER.because("No answer came in time."));
  }

  @Test
  void aHostIsGoneIfItFailsTwiceWhileAnotherAnswers() {
    check(site.page("/", 200));
    fail(other, unknown(), unknown());
    assertThat(check(other.url("/a")).reason()).isEqualTo(Reason.NO_SUCH_HOST);
    fail(other, new ConnectException(), new ConnectException());
    assertThat(check(other.url("/b")).reason()).isEqualTo(Reason.CONNECTION_REFUSED);
    fail(site, new ConnectException());
    assertThat(check(site.page("/restarting", 200)).reason()).isEqualTo(Reason.WORKS);
    assertThat(checker.seemsOffline()).isFalse();
  }

  @Test
  void nothingIsBrokenOnceThisMachineIsOffline() {
    check(site.page("/", 200));
    fail(site, unknown());
    fail(other, unknown(), unknown());
    assertThat(check(other.url("/")).reason()).isEqualTo(Reason.OFFLINE);
    assertThat(checker.seemsOffline()).isTrue();
  }

  @Test
  void aFailingNameServerDoesNotMeanThatTheHostIsGone() {
    check(site.page("/", 200));
    Exception failing = new UnknownHostException("a.test: Temporary failure in name resolution");
    fail(other, failing, failing);
    assertThat(check(other.url("/")).reason()).isEqualTo(Reason.NO_ANSWER);
  }

  @Test
  void foreignTextBecomesOneShortHarmlessLine() {
    fail(site, new SSLHandshakeException("CN=\033[2J\n\u009b\u202eevil" + "x".repeat(5000)));
    assertThat(check(site.url("/")).detail())
        .startsWith("TLS failed: CN=?[2J???evil")
        .hasSizeLessThan(500);
  }
}
