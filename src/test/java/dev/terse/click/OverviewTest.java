package dev.terse.click;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The overview reads sums over all links. They must say what reading each link would say. */
@Slow
class OverviewTest {
  private static final String RANGE = "/api/v1/stats?from=2024-01-01&to=2084-12-31&interval=month";

  private final Database database = new Database();

  @Test
  void theSumsMatchTheLinksAlsoAfterAgeingAndErasing() {
    try (Node node = new Node(database)) {
      List<String> codes =
          IntStream.range(0, 30)
              .mapToObj(n -> node.admin.shorten("{'url':'a.example','tags':['all']}"))
              .toList();
      // The links with the highest totals are not the ones with the most clicks in the range.
      database.sql.update(
          "insert into link_total select id, 1000, 0 from link order by id desc limit 22");
      Random random = new Random(1);
      for (int n = 0; n < 300; n++) {
        int link = Math.min(random.nextInt(30), random.nextInt(30));
        node.setTime(
            "%d-03-0%dT1%d:00Z"
                .formatted(
                    random.nextBoolean() ? 2024 : 2084, 1 + random.nextInt(2), random.nextInt(3)));
        (n % 10 == 0 ? node.keyless : node.browser)
            .with("Referer", "https://only-" + link + ".example/")
            .get("/" + codes.get(link))
            .expect(302);
      }
      node.setTime("2030-01-01T00:00Z");
      await()
          .atMost(Duration.ofSeconds(20))
          .until(() -> node.admin.get(RANGE).json().get("clicks").asInt() == 270);
      checkAgainstEachLink(node.admin);

      node.admin.post("/api/v1/links/" + codes.get(0) + "/erase", null).expect(204);
      checkAgainstEachLink(node.admin);
      await()
          .atMost(Duration.ofSeconds(20))
          .until(
              () ->
                  database.number("select count(*) from click_quarter where start < '2030-01-01'")
                      == 0);
      node.admin.post("/api/v1/links/" + codes.get(1) + "/erase", null).expect(204);
      checkAgainstEachLink(node.admin);
      assertThat(database.dump()).contains("only-2.").doesNotContain("only-0.", "only-1.");

      // As after an import: more links with a high total than can be named in a query.
      database.sql.update(
          "insert into link_total select n, 1000, 0 from generate_series(100000, 106000) n");
      checkAgainstEachLink(node.admin);
    }
  }

  private static void checkAgainstEachLink(Client reader) {
    JsonNode fromEachLink = reader.get(RANGE + "&tag=all").expect(200).json();
    assertThat(fromEachLink.get("topLinks")).hasSize(10);
    assertThat(reader.get(RANGE).expect(200).json()).isEqualTo(fromEachLink);
  }

  @Test
  void takingAwayANameThatWentIntoOtherShrinksOther() {
    Breakdown total = Breakdown.of("{\"ra.example\":3,\"rOther\":5,\"cNP\":8}");
    total.subtract(Breakdown.of("{\"ra.example\":4,\"rb.example\":2,\"cNP\":6}"));
    assertThat(JsonMapper.shared().readTree(total.toJson()))
        .isEqualTo(JsonMapper.shared().readTree("{\"rOther\":2,\"cNP\":2}"));
  }

  @Test
  void aMembersOverviewAddsUpTheSumsThatTheyMaySee() {
    try (Node node = new Node(database)) {
      Client member = node.as("member", "member");
      List<String> hosts = List.of("localhost", "closed.example", "listed.example");
      hosts.stream()
          .skip(1)
          .forEach(
              host -> node.admin.post("/api/v1/domains", "{'host':'" + host + "'}").expect(201));
      // The links 0 and 1 are the member's.
      for (int n = 0; n < 24; n++) {
        (n < 2 ? member : node.admin)
            .shorten(
                "{'url':'a.example','tags':['all'],'alias':'c%s','domain':'%s'}"
                    .formatted(n, hosts.get(n % 3)));
      }
      Random random = new Random(2);
      AtomicInteger made = new AtomicInteger();
      Runnable click =
          () -> {
            for (int n = 0; n < 120; n++) {
              int link = random.nextInt(24);
              node.setTime(
                  "%d-03-0%dT1%d:00Z"
                      .formatted(
                          random.nextBoolean() ? 2024 : 2084,
                          1 + random.nextInt(2),
                          random.nextInt(3)));
              String referrer = link % 3 == 1 && link > 1 ? "hidden" : "only-" + link;
              node.browser
                  .with("Host", hosts.get(link % 3))
                  .with("Referer", "https://" + referrer + ".example/")
                  .get("/c" + link)
                  .expect(302);
            }
            node.setTime("2030-01-01T00:00Z");
            made.addAndGet(120);
            await()
                .atMost(Duration.ofSeconds(20))
                .until(() -> node.admin.get(RANGE).json().get("clicks").asInt() == made.get());
          };
      click.run();
      // The sums are then built from both days and quarters.
      await()
          .atMost(Duration.ofSeconds(20))
          .until(() -> database.number("select count(*) from click_day") > 0);
      node.admin.patch("/api/v1/domains/closed.example", "{'private':true}").expect(200);
      node.admin
          .patch("/api/v1/domains/listed.example", "{'private':true,'owners':['member']}")
          .expect(200);
      checkAgainstEachLink(member);
      awaitSums(2);
      checkAgainstEachLink(member);
      click.run();
      node.admin.post("/api/v1/links/c2/erase?domain=listed.example", null).expect(204);
      node.admin.post("/api/v1/links/c6/erase", null).expect(204);
      checkAgainstEachLink(member);
      assertThat(member.get(RANGE).body())
          .contains("only-1.", "only-5.")
          .doesNotContain("hidden", "only-2.", "only-6.");

      // Without the rows of the admin's links, only the sums can give the same clicks.
      JsonNode series = member.get(RANGE).json().get("series");
      Stream.of("click_quarter", "click_day")
          .forEach(
              table ->
                  database.sql.update(
                      "delete from "
                          + table
                          + " where link_id in (select id from link where owner = 'admin')"));
      assertThat(member.get(RANGE).json().get("series")).isEqualTo(series);

      hosts.forEach(
          host -> node.admin.patch("/api/v1/domains/" + host, "{'private':false}").expect(200));
      awaitSums(0);
      assertThat(
              database.number(
                  "select count(*) from (select link_id from click_day union select link_id from"
                      + " click_quarter) r where link_id < 0"))
          .isZero();
    }
  }

  private void awaitSums(int privateDomains) {
    String query =
        "select count(*) from click_sums where next_day is null and cardinality(private_domains) ="
            + " ?";
    await().atMost(Duration.ofSeconds(20)).until(() -> database.number(query, privateDomains) == 1);
  }
}
