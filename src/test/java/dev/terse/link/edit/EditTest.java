package dev.terse.link.edit;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.link;
import static dev.terse.testing.Cell.url;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Servers;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import tools.jackson.databind.JsonNode;

class EditTest {
  private static final String LINKS = "/api/v1/links/";

  @Test
  void aPatchChangesWhatItNamesAndTheHistorySaysSo() {
    String code = link("'title':'Old','tags':['a'],'maxVisits':3,'password':'p'");
    Reply edited =
        admin
            .patch(
                LINKS + code,
                "{'url':'new.example','title':null,'password':null,'redirectStatus':307,'expiresAt':'2090-01-01T00:00Z'}")
            .expect(200);
    assertThat(edited.json().propertyNames())
        .contains("tags", "maxVisits", "expiresAt")
        .doesNotContain("title", "hasPassword");
    assertThat(Cell.browser.get("/" + code).expect(307).location())
        .isEqualTo("https://new.example/");
    admin.patch(LINKS + code, "{'disabled':true}").expect(200);
    admin.patch(LINKS + code, "{'disabled':true}").expect(200);
    Cell.browser.get("/" + code).expect(410);
    Reply history = admin.get(LINKS + code + "/history");
    assertThat(history.each("action")).containsExactly("edited", "edited", "created");
    assertThat(history.each("by")).containsOnly("admin");
    JsonNode changes = history.json().at("/items/1/changes");
    assertThat(changes.propertyNames())
        .containsExactlyInAnyOrder("url", "title", "hasPassword", "redirectStatus", "expiresAt");
    assertThat(changes.get("title").toString()).isEqualTo("{\"from\":\"Old\"}");
    assertThat(history.body()).doesNotContain("$2a$");
    new OpenApi(admin).check("GET", LINKS + "{code}/history", history);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'url':null}",
        "{'url':'javascript:1'}",
        "{'url':'OWN/loop'}",
        "{'code':'x'}",
        "{'maxVisits':0}",
        "{'startsAt':'2091-01-01T00:00Z'}",
        "{'owner':''}",
        "[]"
      })
  void aBadPatchChangesNothing(String patch) {
    String code = link("'expiresAt':'2090-01-01T00:00Z'");
    String before = admin.get(LINKS + code).body();
    admin.patch(LINKS + code, patch.replace("OWN", admin.base())).expect(400);
    assertThat(admin.get(LINKS + code).body()).isEqualTo(before);
  }

  @Test
  void parallelEditsAreEachKeptInOrder() {
    String code = link("'title':'start'");
    Parallel.run(
        20, n -> Cell.either(n).admin.patch(LINKS + code, "{'title':'t" + n + "'}").expect(200));
    JsonNode history = admin.get(LINKS + code + "/history").json();
    List<String> from = history.findValuesAsString("from");
    assertThat(from).hasSize(20).endsWith("start");
    assertThat(history.findValuesAsString("to").subList(1, 20)).isEqualTo(from.subList(0, 19));
  }

  @Test
  void aLinkThatWasEditedOrDeletedIsNotHandedOutAgain() {
    String body = "{'url':'" + url() + "'}";
    admin.patch(LINKS + admin.shorten(body), "{'url':'elsewhere.example'}").expect(200);
    admin.delete(LINKS + admin.shorten(body)).expect(204);
    admin.post("/shorten", body).expect(201);
  }

  @Test
  void aDeletedLinkKeepsItsCodeAndCanComeBack() {
    String code = link("'alias':'" + word() + "'");
    admin.delete(LINKS + code).expect(204);
    Cell.browser.get("/" + code).expect(410);
    admin
        .post("/shorten", "{'url':'a.example','alias':'" + code.toUpperCase(Locale.ROOT) + "'}")
        .expect(409);
    admin.patch(LINKS + code, "{'title':'t'}").expect(409);
    assertThat(admin.get("/api/v1/links?q=" + code).each("code")).isEmpty();
    assertThat(admin.get("/api/v1/links?deleted=true&q=" + code).each("state"))
        .containsExactly("deleted");
    admin.post(LINKS + code + "/restore", null).expect(200);
    Cell.browser.get("/" + code).expect(302);
  }

  @Test
  void erasingLeavesNothingButTheCode() {
    String code = word();
    admin
        .with("Idempotency-Key", word())
        .shorten(
            "{'url':'erase-me.example/1%C3%A9','alias':'"
                + code
                + "','title':'erase-me','tags':['erase-me']}");
    admin.patch(LINKS + code, "{'url':'erase-me.example/2'}").expect(200);
    Client visitor = Cell.browser.with("Referer", "https://erase-me.example/");
    visitor.get("/" + code).expect(302);
    await().until(() -> admin.get(LINKS + code).json().get("clicks").asInt() == 1);
    visitor.get("/" + code).expect(302);
    admin.post(LINKS + code + "/erase", null).expect(204);
    visitor.get("/" + code).expect(410);
    admin.post(LINKS + code + "/restore", null).expect(410);
    admin.post("/shorten", "{'url':'a.example','alias':'" + code + "'}").expect(409);
    await()
        .until(
            () ->
                admin.metric("terse_clicks_pending") == 0
                    && Cell.database.number("select count(*) from click_batch") == 0);
    assertThat(Cell.database.dump()).doesNotContain("erase-me");
    try (Jedis redis = new Jedis(Servers.REDIS.getHostString(), Servers.REDIS.getPort())) {
      assertThat(redis.keys("*/" + code).stream().map(redis::get))
          .noneMatch(value -> value.contains("erase-me"));
    }
  }

  @Test
  void onlyAnAdminGivesALinkAway() {
    Client editor = Cell.one.as("editor", word());
    String code = editor.shorten("{'url':'a.example'}");
    editor.patch(LINKS + code, "{'owner':'other'}").expect(403);
    admin.patch(LINKS + code, "{'owner':'other'}").expect(200);
    editor.get(LINKS + code).expect(404);
  }

  @Test
  void aViewerLearnsNothingOfAProtectedDestination() {
    Client viewer = Cell.one.as("viewer", word());
    String title = word();
    String code =
        admin.shorten("{'url':'hidden.example/é1','password':'p','title':'" + title + "'}");
    admin.patch(LINKS + code, "{'url':'hidden.example/é2'}").expect(200);
    for (String path :
        List.of(LINKS + code, LINKS + code + "/history", "/api/v1/links?q=" + title)) {
      assertThat(viewer.get(path).expect(200).body()).doesNotContain("hidden");
    }
    assertThat(viewer.get("/api/v1/links?q=" + title).each("code")).containsExactly(code);
    assertThat(viewer.get("/api/v1/links?q=hidden.example").each("code")).isEmpty();
    assertThat(admin.get("/api/v1/links?q=hidden.example").each("code")).containsExactly(code);
  }

  @Test
  void aNewLimitCountsFromWhenItIsSetAndAChangedOneGoesOn() {
    String code = link("'maxVisits':2");
    Cell.browser.get("/" + code).expect(302);
    Cell.browser.get("/" + code).expect(302);
    assertThat(admin.patch(LINKS + code, "{'maxVisits':3}").text("visitsLeft")).isEqualTo("1");
    admin.patch(LINKS + code, "{'maxVisits':null}").expect(200);
    assertThat(admin.patch(LINKS + code, "{'maxVisits':1}").text("visitsLeft")).isEqualTo("1");
    Cell.browser.get("/" + code).expect(302);
    Cell.browser.get("/" + code).expect(410);
  }
}
