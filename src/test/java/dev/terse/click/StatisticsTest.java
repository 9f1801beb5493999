package dev.terse.click;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Slow
class StatisticsTest {
  private static final String IPHONE =
      "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like"
          + " Gecko) Version/18.1 Mobile/15E148 Safari/604.1";

  private final String tag = Cell.word();
  private final String code = Cell.link("'tags':['" + tag + "']");

  private JsonNode stats(String query) {
    return admin.get("/api/v1/links/" + code + "/stats?" + query).expect(200).json();
  }

  private void awaitClicks(int clicks) {
    await()
        .atMost(Duration.ofSeconds(10))
        .until(() -> admin.get("/api/v1/links/" + code).json().get("clicks").asInt() == clicks);
  }

  private void clickAt(String... times) {
    for (String time : times) {
      Cell.one.setTime(time);
      browser.get("/" + code).expect(302);
    }
    Cell.one.setTime(null);
    awaitClicks(times.length);
  }

  private static List<String> pairs(JsonNode list, String label) {
    return list.valueStream()
        .map(item -> item.get(label).asString() + "=" + item.get("clicks"))
        .toList();
  }

  @Test
  void recordsWhoCameFromWhereAndNoAddress() {
    Client phone =
        browser
            .with("User-Agent", IPHONE)
            .with("Referer", "https://News.example/private-" + tag + "?id=7")
            .with("CF-IPCountry", "np")
            .with("X-Forwarded-For", "203.0.113.99");
    phone.get("/" + code);
    phone.get("/" + code);
    phone.send("HEAD", "/" + code, null).expect(302);
    Cell.two.browser.get("/" + code);
    Cell.one.keyless.get("/" + code);
    awaitClicks(3);
    await().until(() -> admin.get("/api/v1/links/" + code).json().get("botClicks").asInt() == 1);
    Reply overview = admin.get("/api/v1/stats?tag=" + tag);
    for (JsonNode stats : List.of(stats(""), overview.json())) {
      assertThat(
              List.of(
                  stats.get("clicks").asInt(),
                  stats.get("botClicks").asInt(),
                  stats.get("series").size()))
          .containsExactly(3, 1, 30);
      assertThat(
              Stream.of("referrers", "countries", "browsers", "systems", "devices")
                  .flatMap(name -> pairs(stats.get(name), "name").stream()))
          .containsExactly(
              "news.example=2",
              "Direct=1",
              "NP=2",
              "Unknown=1",
              "Safari=2",
              "Firefox=1",
              "iOS=2",
              "Linux=1",
              "Mobile=2",
              "Desktop=1");
    }
    assertThat(pairs(overview.json().get("topLinks"), "code")).containsExactly(code + "=3");
    new OpenApi(admin).check("GET", "/api/v1/stats", overview);
    assertThat(Cell.database.dump()).doesNotContain("203.0.113", "private-" + tag);
  }

  @Test
  void linksWhoseOnlyClicksAreAlikeAllCountInTheRankings() {
    Client reader = browser.with("Referer", "https://mail.example/");
    for (int i = 0; i < 3; i++) {
      reader.get("/" + Cell.link("'tags':['" + tag + "']")).expect(302);
    }
    reader.get("/" + code).expect(302);
    reader.get("/" + code).expect(302);
    await()
        .untilAsserted(
            () ->
                assertThat(
                        pairs(
                            admin.get("/api/v1/stats?tag=" + tag).json().get("referrers"), "name"))
                    .containsExactly("mail.example=5"));
  }

  /** Clicks in the past are soon folded into days; those in the future stay as quarters. */
  @ParameterizedTest
  @ValueSource(ints = {2024, 2084})
  void daysAndHoursAreThoseOfKathmandu(int year) {
    clickAt(
        year + "-05-01T18:14:59Z",
        year + "-05-01T18:15:00Z",
        year + "-05-01T19:14:00Z",
        year + "-05-01T19:15:00Z");
    String rows = "select count(*) from %s join link on id = link_id where code = ?";
    if (year == 2024) {
      Cell.one.bean(Ageing.class).step();
      await()
          .atMost(Duration.ofSeconds(20))
          .until(() -> Cell.database.number(rows.formatted("click_quarter"), code) == 0);
      assertThat(Cell.database.number(rows.formatted("click_day"), code)).isOne();
    }
    JsonNode days = stats("timeZone=Asia/Kathmandu&from=%1$d-05-01&to=%1$d-05-02".formatted(year));
    assertThat(pairs(days.get("series"), "start"))
        .containsExactly(year + "-05-01T00:00:00+05:45=1", year + "-05-02T00:00:00+05:45=3");
    assertThat(pairs(days.get("browsers"), "name")).containsExactly("Firefox=4");
    JsonNode hours =
        stats(
            "timeZone=Asia/Kathmandu&interval=hour&from=%1$d-05-02&to=%1$d-05-02T02:00+05:45"
                .formatted(year));
    assertThat(pairs(hours.get("series"), "start"))
        .containsExactly(year + "-05-02T00:00:00+05:45=2", year + "-05-02T01:00:00+05:45=1");
  }

  @Test
  void theDayThatClocksGoBackHasTwentyFiveHours() {
    clickAt(
        "2024-10-26T21:59Z",
        "2024-10-27T00:30Z",
        "2024-10-27T01:30Z",
        "2024-10-27T22:59Z",
        "2024-10-27T23:00Z");
    assertThat(
            pairs(
                stats("timeZone=Europe/Berlin&from=2024-10-26&to=2024-10-28").get("series"),
                "start"))
        .containsExactly(
            "2024-10-26T00:00:00+02:00=1",
            "2024-10-27T00:00:00+02:00=3",
            "2024-10-28T00:00:00+01:00=1");
    assertThat(
            pairs(
                stats("timeZone=Europe/Berlin&interval=hour&from=2024-10-27&to=2024-10-27")
                    .get("series"),
                "start"))
        .hasSize(25)
        .contains("2024-10-27T02:00:00+02:00=1", "2024-10-27T02:00:00+01:00=1");
    assertThat(
            pairs(
                stats("timeZone=Europe/Berlin&interval=week&from=2024-10-26&to=2024-10-28")
                    .get("series"),
                "start"))
        .containsExactly("2024-10-21T00:00:00+02:00=4", "2024-10-28T00:00:00+01:00=1");
  }

  @Test
  void everyZoneHasPiecesThatRiseAndStartOnAQuarter() {
    for (String zone : ZoneId.getAvailableZoneIds()) {
      for (Statistics.Query query :
          List.of(
              new Statistics.Query("2025-03-01", "2025-04-15", "hour", zone, null),
              new Statistics.Query("2025-01-01", "2025-12-31", "day", zone, null))) {
        List<Long> starts =
            Timeline.of(query, Instant.EPOCH).starts().stream()
                .map(ZonedDateTime::toEpochSecond)
                .toList();
        assertThat(starts).as(zone).isSorted().allMatch(start -> start % 900 == 0);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timeZone=Mars/Base",
        "interval=minute",
        "interval=hour&from=2000-01-01",
        "from=2024-02-30",
        "from=2024-01-01T00:00",
        "from=2999-01-01"
      })
  void namesABadParameter(String query) {
    assertThat(admin.get("/api/v1/stats?" + query).expect(400).text("field"))
        .isEqualTo(query.split("=", 2)[0]);
  }

  @Test
  void twoNodesCountTheSameLinksInFull() {
    List<String> codes =
        Stream.generate(() -> Cell.link("'tags':['" + tag + "']")).limit(20).toList();
    Parallel.run(
        4,
        client ->
            new Random(client)
                .ints(750, 0, 20)
                .mapToObj(n -> Cell.either(client).browser.get("/" + codes.get(n)).expect(302))
                .toList());
    await()
        .atMost(Duration.ofSeconds(10))
        .until(() -> admin.get("/api/v1/stats?tag=" + tag).json().get("clicks").asInt() == 3000);
    JsonNode stats = admin.get("/api/v1/stats?tag=" + tag).json();
    assertThat(pairs(stats.get("referrers"), "name")).containsExactly("Direct=3000");
  }

  @Test
  void aFoldWaitsForAnotherNodesFold() throws SQLException {
    try (Transaction other = new Transaction(Cell.database)) {
      RollUpLock.take(other.sql);
      browser.get("/" + code);
      await().until(() -> admin.metric("terse_clicks_pending") == 0);
      Cell.one.bean(RollUps.class).foldUnlessLocked();
      assertThat(stats("").get("clicks").asInt()).isZero();
    }
    awaitClicks(1);
  }

  /** On a node of its own, since the one that folds is the one that counts what it gave up. */
  @Test
  void endlessNewReferrersAndAgentsCostDetailButNoCount() {
    try (Node node = new Node(new Database())) {
      String path = "/" + node.admin.shorten("{'url':'a.example'}");
      node.setTime("2084-01-01T00:00Z");
      IntStream.range(0, 600)
          .forEach(
              n ->
                  node.browser
                      .with("Referer", "https://r" + n + ".example/")
                      .with("User-Agent", IPHONE + " v" + n)
                      .get(path));
      JsonNode stats =
          await()
              .until(
                  () -> node.admin.get("/api/v1/links" + path + "/stats").json(),
                  found -> found.get("clicks").asInt() == 600);
      assertThat(pairs(stats.get("referrers"), "name")).hasSize(51).startsWith("Other=550");
      await().until(() -> node.admin.metric("terse_click_details_dropped_total") >= 550);
    }
  }
}
