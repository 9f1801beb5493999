package dev.terse.cli.check;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.cli.check.Verdict.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HostQueuesTest {
  private static final Instant NOW = Instant.parse("2030-01-31T14:05:00Z");
  private static final SiteResponse OK = SiteResponse.of(200, HttpFields.EMPTY, NOW);
  private static final SiteResponse SILENT = SiteResponse.of(new TimeoutException());

  private final List<Duration> waits = new CopyOnWriteArrayList<>();
  private volatile CompletableFuture<?> timePasses = completedFuture(null);
  private final HostQueues hosts =
      new HostQueues(
          ofSeconds(1),
          wait -> {
            waits.add(wait);
            return timePasses;
          });

  @AfterEach
  void close() {
    hosts.close();
  }

  private static SiteResponse busy(String retryAfter) {
    return SiteResponse.of(429, HttpFields.build().add("Retry-After", retryAfter), NOW);
  }

  /** Asks once, of a host that gives these answers in turn. */
  private SiteResponse ask(String host, SiteResponse... answers) {
    Iterator<SiteResponse> next = List.of(answers).iterator();
    return hosts.ask(host, next::next).join();
  }

  @Test
  void aRequestWaitsForTheOneBeforeAndThePauseWhileOtherHostsGoOn() {
    timePasses = new CompletableFuture<>();
    ask("slow", OK);
    hosts.forgetIdleHosts();
    List<CompletableFuture<SiteResponse>> waiting =
        Stream.generate(() -> hosts.ask("slow", () -> OK)).limit(100).toList();

    assertThat(ask("other", OK)).isEqualTo(OK);
    assertThat(waiting).noneMatch(CompletableFuture::isDone);
    timePasses.complete(null);
    assertThat(waiting).allMatch(answer -> answer.join().equals(OK));
    assertThat(waits).containsOnly(ofSeconds(1));
  }

  @Test
  void aBusyHostIsAskedAgainWhenItSays() {
    for (String header : List.of("7", "Thu, 31 Jan 2030 14:05:42 GMT", "soon", "0")) {
      assertThat(ask("host", busy(header), OK)).isEqualTo(OK);
    }
    assertThat(waits.stream().map(Duration::toSeconds)).startsWith(7L, 1L, 42L, 1L, 10L, 1L, 1L);
  }

  @Test
  void aHostThatAsksForALongWaitIsLeftAlone() {
    for (String header : List.of("61", "9".repeat(30))) {
      assertThat(ask(header, busy(header), OK).reason()).isEqualTo(Reason.BUSY);
      assertThat(ask(header, OK).reason()).isEqualTo(Reason.NOT_ASKED);
    }
    assertThat(waits).containsOnly(Duration.ZERO);
  }

  @Test
  void threeFailuresInARowEndTheRequestsToAHost() {
    for (SiteResponse answer : List.of(SILENT, SILENT, OK, SILENT, SILENT, SILENT)) {
      assertThat(ask("host", answer)).isEqualTo(answer);
      hosts.forgetIdleHosts();
    }
    assertThat(ask("host", OK).reason()).isEqualTo(Reason.NOT_ASKED);
  }
}
