package dev.terse.shorten;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static dev.terse.testing.Cell.database;
import static dev.terse.testing.Cell.url;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Transaction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class UpsertTest {
  private final String owner = word();
  private final Client shop = Cell.one.as("editor", owner);

  private static String item(String id, String url, String more) {
    return "{'externalId':'%s','upsert':true,'url':'%s'%s}"
        .formatted(id, url, more.isEmpty() ? "" : "," + more);
  }

  private Reply upsert(String id, String url, String more) {
    return shop.post("/shorten", item(id, url, more));
  }

  private List<JsonNode> bulk(Stream<String> items) {
    return shop.post("/shorten/bulk", items.collect(Collectors.joining(",", "[", "]")))
        .expect(200)
        .json()
        .valueStream()
        .toList();
  }

  private static List<String> each(List<JsonNode> answers, String field) {
    return answers.stream().map(answer -> answer.path(field).asString("")).toList();
  }

  /** A row that is locked gets an xmax, and one that is changed gets a new xmin. */
  private List<String> rowVersions() {
    return database.sql.queryForList(
        "select xmin || ' ' || xmax from link where owner = ? order by id", String.class, owner);
  }

  @Test
  void aNightlySyncKeepsItsLinksAndWritesOnlyWhatChanged() {
    IntFunction<String> product =
        n -> item("sku-" + n, "https://example.com/p/" + n, "'tags':['shop']");
    List<JsonNode> first = bulk(IntStream.range(0, 1000).mapToObj(product));
    assertThat(each(first, "status")).containsOnly("201");
    List<String> versions = rowVersions();

    List<JsonNode> second = bulk(IntStream.range(0, 1000).mapToObj(product));
    assertThat(each(second, "status")).containsOnly("200");
    assertThat(each(second, "code")).isEqualTo(each(first, "code"));
    assertThat(rowVersions()).hasSize(1000).isEqualTo(versions);

    String code = each(first, "code").get(7);
    Cell.two.browser.get("/" + code).expect(302);
    List<JsonNode> third =
        bulk(
            IntStream.range(0, 1000)
                .mapToObj(
                    n ->
                        n == 7
                            ? item("sku-7", "https://example.com/moved", "")
                            : product.apply(n)));
    assertThat(each(third, "code")).isEqualTo(each(first, "code"));
    assertThat(third.get(7).at("/tags/0").asString()).isEqualTo("shop");
    assertThat(rowVersions()).filteredOn(version -> !versions.contains(version)).hasSize(1);
    assertThat(shop.get("/api/v1/links/" + code + "/history").each("action"))
        .containsExactly("edited", "created");
    Cell.withinTwoSeconds(
        () ->
            assertThat(Cell.two.browser.get("/" + code).location())
                .isEqualTo("https://example.com/moved"));
  }

  @Test
  void twentyRacingUpsertsMakeOneLink() {
    for (String id : List.of(word(), word(), word())) {
      List<Reply> replies =
          Parallel.run(20, n -> Cell.either(n).admin.post("/shorten", item(id, url(), "")));
      assertThat(Parallel.statuses(replies)).isEqualTo(Map.of(201, 1L, 200, 19L));
      assertThat(admin.get("/api/v1/links?externalId=" + id).each("code"))
          .containsExactlyElementsOf(
              replies.stream().map(reply -> reply.text("code")).distinct().toList());
    }
  }

  @Test
  void itemsOfOneBulkApplyInTheirOrderAndFailAlone() {
    List<JsonNode> answers =
        bulk(
            Stream.of(
                item("a", "javascript:1", ""),
                item("a", "https://example.com/1", ""),
                "{'url':'" + url() + "'}",
                item("a", "https://example.com/2", ""),
                "{'upsert':true,'url':'example.com'}",
                item("a", "https://example.com/3", "'maxVisits':0")));
    assertThat(each(answers, "status")).containsExactly("400", "201", "201", "200", "400", "400");
    assertThat(each(answers, "field"))
        .containsExactly("url", "", "", "", "externalId", "maxVisits");
    assertThat(shop.get("/api/v1/links?externalId=a").each("url"))
        .containsExactly("https://example.com/2");
  }

  @Test
  void theSamePasswordAndAliasAreNoChangeAndOthersAre() {
    String alias = word();
    String fields = "'password':'open sesame','alias':'" + alias + "'";
    upsert("a", "example.com/a", fields).expect(201);
    List<String> versions = rowVersions();
    upsert("a", "example.com/a", fields).expect(200);
    assertThat(rowVersions()).isEqualTo(versions);

    Reply renamed =
        upsert("a", "example.com/a", "'password':null,'alias':'" + alias + "-2'").expect(200);
    assertThat(renamed.text("code")).isEqualTo(alias + "-2");
    browser.get("/" + alias).expect(302);
    upsert("a", "example.com/b", "'alias':'" + Cell.link("") + "'").expect(409);
    assertThat(browser.get("/" + alias).location()).isEqualTo("https://example.com/a");
  }

  @Test
  void aDeletedLinkIsNotRevivedAndAnErasedOneFreesItsId() {
    String code = upsert("a", url(), "").expect(201).text("code");
    shop.delete("/api/v1/links/" + code).expect(204);
    Reply refused = upsert("a", url(), "").expect(409);
    assertThat(refused.text("field")).isEqualTo("externalId");
    assertThat(refused.text("detail")).contains("deleted", code);
    browser.get("/" + code).expect(410);

    admin.post("/api/v1/links/" + code + "/erase", null).expect(204);
    assertThat(upsert("a", url(), "").expect(201).text("code")).isNotEqualTo(code);
  }

  @Test
  void anIdIsUniqueForItsOwnerOnEveryWayToSetIt() {
    String body = "{'url':'example.com/same','externalId':'" + owner + "'}";
    shop.shorten(body);
    double exhausted = admin.metric("terse_code_exhausted_total");
    assertThat(shop.post("/shorten", body).expect(409).text("field")).isEqualTo("externalId");
    assertThat(admin.metric("terse_code_exhausted_total")).isEqualTo(exhausted);
    String other = "/api/v1/links/" + shop.shorten("{'url':'example.com/same'}");
    assertThat(shop.patch(other, "{'externalId':'" + owner + "'}").expect(409).text("field"))
        .isEqualTo("externalId");
    admin.patch("/api/v1/links/" + admin.shorten(body), "{'owner':'" + owner + "'}").expect(409);

    Cell.one.as("editor", word()).shorten(body);
    String edit =
        admin
            .post(
                "/api/v1/edits",
                "{'filter':{'externalId':'%s'},'change':{'owner':'%s'}}".formatted(owner, word()))
            .text("id");
    Reply report =
        await()
            .until(
                () -> admin.get("/api/v1/edits/" + edit),
                reply -> !reply.text("state").equals("running"));
    assertThat(List.of(report.text("state"), report.text("changed"), report.text("rejected")))
        .containsExactly("done", "1", "2");
  }

  @Test
  void anEditThatLosesTheRaceForAnIdIsAConflict() throws Exception {
    String winner = shop.shorten("{'url':'" + url() + "'}");
    String loser = shop.shorten("{'url':'" + url() + "'}");
    try (Transaction rival = new Transaction(database)) {
      rival.sql.update("update link set external_id = 'a' where code = ?", winner);
      CompletableFuture<Reply> edit =
          CompletableFuture.supplyAsync(
              () -> shop.patch("/api/v1/links/" + loser, "{'externalId':'a'}"));
      database.awaitLockWaiters(1);
      rival.commit();
      assertThat(edit.get().expect(409).text("field")).isEqualTo("externalId");
    }
  }

  @Test
  void upsertingNeedsTheRightToEditAndAValidId() {
    Client creator = Cell.one.as("creator", owner);
    creator.shorten("{'url':'example.com','externalId':'a'}");
    creator.post("/shorten", item("a", url(), "")).expect(403);
    for (String id : List.of("", "x".repeat(256), "a\\u0000b")) {
      assertThat(upsert(id, url(), "").expect(400).text("field")).isEqualTo("externalId");
    }
    assertThat(upsert("🙂".repeat(255), url(), "").expect(201).text("externalId"))
        .isEqualTo("🙂".repeat(255));
  }

  @Test
  void aFileIsMatchedByItsIdsAndAnExportCarriesThem() {
    Importer importer = new Importer(shop);
    String file = "url,External ID\nexample.com/1,=a\nexample.com/1,b\nexample.com/2,b\n";
    assertThat(Importer.summary(importer.run(file, "dryRun=true"))).isEqualTo("done 2 0 1");
    assertThat(Importer.summary(importer.run(file, ""))).isEqualTo("done 2 0 1");
    assertThat(
            Importer.summary(
                importer.run("code,url,externalId\n" + word() + ",example.com/3,b\n", "")))
        .isEqualTo("done 0 0 1");
    assertThat(importer.run("url,externalId\nexample.com/4,b\n", "update=true").text("updated"))
        .isEqualTo("1");
    assertThat(shop.get("/api/v1/links?externalId=b").each("url"))
        .containsExactly("https://example.com/4");

    for (String format : List.of("csv", "jsonl")) {
      String exported = shop.get("/api/v1/export?format=" + format).expect(200).body();
      for (String code : shop.get("/api/v1/links").each("code")) {
        exported = exported.replace(code, word());
      }
      Client other = Cell.one.as("editor", word());
      assertThat(Importer.summary(new Importer(other).run(exported, ""))).isEqualTo("done 2 0 0");
      assertThat(other.get("/api/v1/links").each("externalId"))
          .containsExactlyInAnyOrder("=a", "b");
    }
  }
}
