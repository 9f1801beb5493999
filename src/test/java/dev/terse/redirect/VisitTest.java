package dev.terse.redirect;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static dev.terse.testing.Cell.link;
import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.code.ShortCode;
import dev.terse.link.visit.TargetQueries;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Transaction;
import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VisitTest {
  private final Client program = Cell.one.keyless;

  @AfterEach
  void letTheClockRun() {
    Cell.one.setTime(null);
  }

  @Test
  void aColdNodeServesFromRedisAndThenFromMemory() {
    // A node does not believe an entry that was stored by one ahead of it.
    Cell.two.awaitChanges(Cell.database);
    String code = link("");
    String url = program.get("/" + code).location();
    Function<String, Double> hits =
        tier -> Cell.two.admin.metric("terse_cache_lookups_total", tier, "hit");
    List<Double> before = Stream.of("memory", "redis", "database").map(hits).toList();
    assertThat(Cell.two.keyless.get("/" + code).location()).isEqualTo(url);
    assertThat(Cell.two.keyless.get("/" + code).location()).isEqualTo(url);
    assertThat(Stream.of("memory", "redis", "database").map(hits))
        .containsExactly(before.get(0) + 1, before.get(1) + 1, before.get(2));
  }

  @Test
  void aNewLinkShowsAtOnceWhereItWasMissingAMomentAgo() {
    String alias = word();
    for (Node node : List.of(Cell.one, Cell.two)) {
      node.keyless.get("/" + alias.toUpperCase(Locale.ROOT) + ".").expect(404);
    }
    link("'alias':'" + alias + "'");
    program.get("/" + alias.toUpperCase(Locale.ROOT) + ".").expect(302);
    Cell.withinTwoSeconds(
        () -> Cell.two.keyless.get("/" + alias.toUpperCase(Locale.ROOT) + ".").expect(302));
  }

  @Test
  void aScannerEvictsNoLink() {
    LocalCache memory = new LocalCache(10_000, 0);
    ShortCode hot = new ShortCode(1, "hot");
    memory.put(
        hot,
        memory.stamp(hot, 0),
        Cell.one.bean(TargetQueries.class).find(new ShortCode(1, link(""))));
    List<ShortCode> guesses =
        IntStream.range(0, 50_000).mapToObj(n -> new ShortCode(1, "guess" + n)).toList();
    LocalCache.Stamp stamp =
        new LocalCache.Stamp(0, 0, 0, System.nanoTime() + TimeUnit.HOURS.toNanos(1));
    guesses.forEach(guess -> memory.put(guess, stamp, null));
    assertThat(memory.get(hot)).isNotNull();
    assertThat(guesses.stream().filter(memory::knowsMissing).count()).isBetween(1000L, 11_000L);
  }

  @Test
  void forgivesPunctuationAndForAnAliasLetterCase() throws IOException {
    link("'alias':'Straße-1'");
    for (String spelling :
        List.of(
            "Stra%C3%9Fe-1/",
            "STRASSE-1",
            "straße-1).",
            "strasse-1]",
            "strasse-1\"",
            "strasse-1;",
            "strasse-1%E3%80%82")) {
      assertThat(program.rawGet("/" + spelling)).as(spelling).startsWith("HTTP/1.1 302");
    }
    String generated = link("'secret':true");
    program.get("/" + generated + ",").expect(302);
    String lower = generated.toLowerCase(Locale.ROOT);
    program.get("/" + lower).expect(404);
    String aliasUrl =
        admin
            .post("/shorten", "{'url':'%s','alias':'%s'}".formatted(Cell.url(), lower))
            .expect(201)
            .text("url");
    assertThat(program.get("/" + generated).location()).isNotEqualTo(aliasUrl);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/nothing",
        "/a/b",
        "/%00",
        "/%ff",
        "/%",
        "//",
        "/+",
        "/..",
        "/a%2Fb",
        "/api",
        "/actuator/env",
        "/.well-known/x",
        "/api/v1/links;x"
      })
  void answersAnOddPathWithAProblem(String path) throws IOException {
    assertThat(program.rawGet(path))
        .matches("(?s)HTTP/1.1 40[04].*")
        .contains("application/problem+json", "no-store");
  }

  @Test
  void theLongestDestinationHasRoomForTheLongestQuery() throws IOException {
    String url = "https://a.example/" + "x".repeat(65_536 - 18);
    String path = "/" + admin.shorten("{'url':'" + url + "','forwardQuery':true}");
    assertThat(program.rawGet(path + "?" + "é".repeat(4000)))
        .contains("Location: " + url + "?" + "%C3%A9".repeat(4000) + "\r\n");
    assertThat(program.rawGet(path + "?" + "x".repeat(9000))).startsWith("HTTP/1.1 414");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/50%", "//code", "/%ff", "/..", "/%00"})
  void aBrowserGetsAPageForAMalformedAddress(String path) throws IOException {
    try (Socket socket =
        program.raw(
            "GET "
                + path
                + " HTTP/1.1\r\n"
                + "Host: localhost\r\n"
                + "Accept: text/html\r\n"
                + "Connection: close\r\n\r\n")) {
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .matches("(?s)HTTP/1.1 40[04].*text/html.*<h1>.*");
    }
  }

  @Test
  void onlySoManyLargeAnswersWaitForTheirReaders() {
    String path = "/" + admin.shorten("{'url':'" + Cell.url() + "x".repeat(9000) + "'}");
    Semaphore places = Cell.one.bean(AnswerWriter.class).largeAnswers;
    assertThat(program.get(path).expect(302).header("Connection")).isEqualTo("close");
    places.acquireUninterruptibly(128);
    try {
      program.get(path).expect(503);
      program.get(path + "+").expect(503);
      program.get("/" + link("")).expect(302);
    } finally {
      places.release(128);
    }
  }

  @Test
  void browsersGetErrorPages() {
    Reply page = browser.get("/" + word()).expect(404);
    assertThat(page.header("Content-Type")).startsWith("text/html");
    assertThat(page.body()).contains("<h1>Not found</h1>");
    for (String asset : List.of("/app/assets/base.css", "/robots.txt", "/favicon.ico")) {
      browser.get(asset).expect(200);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "301,'private, max-age=90',303",
    "307,'private, no-store',307",
    "308,'private, max-age=90',308"
  })
  void usesTheChosenStatus(int status, String cacheControl, int onPost) {
    String code = link("'redirectStatus':" + status);
    assertThat(program.send("HEAD", "/" + code, null).expect(status).header("Cache-Control"))
        .isEqualTo(cacheControl);
    program.form("/" + code, "").expect(onPost);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ",
      textBlock =
          """
          https://a.example/p x=1|{2}&y=%zz https://a.example/p?x=1|{2}&y=%zz
          https://a.example/p?a=1#f a=2&b=3&b=4 https://a.example/p?a=1&b=3&b=4#f
          https://a.example/p?a+b=1 a%20b=2&%61 https://a.example/p?a+b=1&%61
          https://a.example/p#f?a=1 a=é https://a.example/p?a=%C3%A9#f?a=1
          https://a.example/p? a&& https://a.example/p?a
          mailto:a@a.example cc=b mailto:a@a.example
          """)
  void forwardsTheQueryAsRawText(String url, String query, String expected) throws IOException {
    assertThat(
            program.rawGet(
                "/" + admin.shorten("{'url':'" + url + "','forwardQuery':true}") + "?" + query))
        .contains("Location: " + expected + "\r\n");
    assertThat(
            program.rawGet(
                "/" + admin.shorten("{'url':'" + url + "','reuse':false}") + "?" + query))
        .contains("Location: " + url + "\r\n");
  }

  @Test
  void startsAndExpiresOnTimeEvenWhenCached() {
    String path =
        "/"
            + link(
                "'redirectStatus':301,'startsAt':'2090-01-01T12:00:00Z','expiresAt':'2090-01-01T12:00:30Z'");
    Cell.one.setTime("2090-01-01T11:59:59.999Z");
    program.get(path).expect(404);
    assertThat(browser.get(path + "+").expect(404).whole()).doesNotContain("example.com");
    Cell.one.setTime("2090-01-01T12:00:00Z");
    assertThat(program.get(path).expect(301).header("Cache-Control"))
        .isEqualTo("private, max-age=30");
    Cell.one.setTime("2090-01-01T12:00:30Z");
    assertThat(program.get(path).expect(410).header("Cache-Control")).isEqualTo("no-store");
  }

  @Test
  void aPreviewShowsTheDestinationAsText() {
    String code = admin.shorten("{'url':'mailto:<b>@a.example'}");
    assertThat(browser.get("/" + code + "+").expect(200).body())
        .contains("mailto:&lt;b&gt;@a.example");
  }

  @Test
  void twoHundredParallelVisitsSpendExactlyTen() {
    String code = link("'maxVisits':10");
    assertThat(Parallel.statuses(Parallel.run(200, n -> Cell.either(n).browser.get("/" + code))))
        .isEqualTo(Map.of(302, 10L, 410, 190L));
    assertThat(admin.get("/api/v1/links/" + code).text("state")).isEqualTo("used-up");
  }

  @Test
  void visitorsWhoAllFoundTheLastVisitFreeCannotAllSpendIt() throws SQLException {
    String code = link("'maxVisits':1");
    try (Transaction holder = new Transaction(Cell.database)) {
      holder.sql.execute("select from link where code = '" + code + "' for update");
      var visits =
          CompletableFuture.supplyAsync(
              () -> Parallel.run(4, n -> Cell.either(n).browser.get("/" + code)));
      // A visit waits a second at most, so there is no time to open connections for asking.
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(
              () -> holder.sql.queryForList("select from pg_locks where not granted").size() >= 4);
      holder.commit();
      assertThat(Parallel.statuses(visits.join())).isEqualTo(Map.of(302, 1L, 410, 3L));
    }
  }

  @Test
  void aChatPreviewNeitherUsesUpNorRevealsAOneTimeLink() {
    String code = link("'maxVisits':1");
    List<Reply> peeks =
        List.of(
            program.with("User-Agent", "Slackbot-LinkExpanding 1.0").get("/" + code),
            browser.send("HEAD", "/" + code, null),
            browser.get("/" + code + "+"),
            browser.with("Sec-Purpose", "prefetch").get("/" + code));
    peeks.forEach(peek -> assertThat(peek.expect(200).whole()).doesNotContain("example.com"));
    assertThat(peeks.get(0).body()).contains("action=\"/" + code + "\"", "Continue");
    assertThat(program.form("/" + code, "").expect(303).location())
        .startsWith("https://example.com/");
    program.form("/" + code, "").expect(410);
    Cell.two.keyless.get("/" + code).expect(410);
  }

  @Test
  void aPasswordGuardsTheDestinationAndItsVisits() {
    String code = link("'password':'sésame ouvre','maxVisits':1,'redirectStatus':308");
    Stream.of(
            browser.get("/" + code).expect(200),
            browser.get("/" + code + "+").expect(200),
            browser.form("/" + code, "password=no").expect(403),
            browser.form("/" + code, "").expect(403),
            browser.form("/" + code, "password=%").expect(400),
            browser.send("PUT", "/" + code, "{}").expect(405))
        .forEach(reply -> assertThat(reply.whole()).doesNotContain("example.com"));
    assertThat(Cell.database.dump()).doesNotContain("sésame");
    assertThat(
            browser
                .form("/" + code, "password=s%C3%A9same+ouvre")
                .expect(303)
                .header("Cache-Control"))
        .isEqualTo("private, no-store");
    browser.form("/" + code, "password=s%C3%A9same+ouvre").expect(410);
  }

  @Test
  void passwordAttemptsAreLimitedAcrossNodes() {
    String path = "/" + link("'password':'right'");
    IntStream.range(0, 12).forEach(n -> program.form(path, "password=right").expect(303));
    Map<Integer, Long> guesses =
        Parallel.statuses(
            Parallel.run(30, n -> Cell.either(n).keyless.form(path, "password=" + n)));
    // A token comes back every 6 seconds.
    assertThat(guesses.get(403)).isBetween(10L, 11L);
    assertThat(guesses.get(429)).isBetween(19L, 20L);
    program.with("X-Forwarded-For", "192.0.2.9").form(path, "password=right").expect(303);
  }
}
