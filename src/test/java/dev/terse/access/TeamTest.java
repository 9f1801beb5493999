package dev.terse.access;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Login;
import dev.terse.testing.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What members and managers may do with other owners' links. */
class TeamTest {
  private final String owner = word();
  private final String tag = word();
  private final String hidden = word() + ".example";
  private final Client author = Cell.one.as("member", owner);
  private final String memberKey =
      admin.post("/api/v1/keys", "{'name':'" + word() + "','role':'member'}").text("key");
  private final Client member = Cell.one.keyless.withKey(memberKey);
  private final Client manager = Cell.one.as("manager", word());
  private final String code =
      author.shorten(
          "{'url':'%1$s/first','tags':['%2$s'],'maxVisits':9,'expiredUrl':'%1$s/late','rules':[{'when':{'system':['ios']},'url':'%1$s/ios?utm_source=%1$s'}]}"
              .formatted(hidden, tag));
  private final String link = "/api/v1/links/" + code;

  private static Reply edit(Client caller, String request) {
    String id = caller.post("/api/v1/edits", request).expect(202).text("id");
    return await()
        .until(
            () -> caller.get("/api/v1/edits/" + id), reply -> reply.text("state").equals("done"));
  }

  @Test
  void aMemberLearnsNoProtectedDestinationOfAnotherOwner() {
    author.patch(link, "{'url':'%1$s/second?utm_source=%1$s'}".formatted(hidden)).expect(200);
    Cell.browser.form("/" + code, "");
    await().until(() -> author.get(link + "/stats").body().contains(hidden));
    for (String path :
        List.of(
            link,
            link + "/history",
            link + "/stats",
            link + "/route?system=ios",
            "/api/v1/links?tag=" + tag,
            "/api/v1/export?tag=" + tag,
            "/api/v1/export?format=jsonl&tag=" + tag)) {
      assertThat(member.get(path).expect(200).body()).as(path).doesNotContain(hidden);
      assertThat(List.of(author, manager))
          .allSatisfy(caller -> assertThat(caller.get(path).body()).as(path).contains(hidden));
    }
    assertThat(member.get("/api/v1/links?q=" + hidden).each("code")).isEmpty();
    assertThat(author.get("/api/v1/links?q=" + hidden).each("code")).containsExactly(code);
    assertThat(
            edit(
                    member,
                    "{'links':[{'code':'%s'}],'change':{'url':'b.example'},'dryRun':true}"
                        .formatted(code))
                .body())
        .contains("another owner")
        .doesNotContain(hidden);
    assertThat(
            Stream.of(hidden + "/second?utm_source=" + hidden, "wrong.example")
                .map(
                    guess ->
                        new Importer(member)
                            .run("code,url\n" + code + ",https://" + guess, "dryRun=true")
                            .json()
                            .get("problems"))
                .distinct())
        .singleElement()
        .asString()
        .contains("not public");

    Login login = Login.of(Cell.one.keyless, memberKey);
    for (String path :
        List.of(
            "",
            "links?tag=" + tag,
            "links/" + code,
            "links/" + code + "/route",
            "links/" + code + "/settings",
            "links/" + code + "/routing",
            "links/" + code + "/history",
            "qr/style?code=" + code,
            "charts/table?by=utm_source&tag=" + tag,
            "charts?code=" + code)) {
      assertThat(login.client().get("/app/" + path).expect(200).body())
          .as(path)
          .doesNotContain(hidden, "/delete?");
    }
    login.client().get("/app/?copy=" + code).expect(403);
    assertThat(login.post("/app/links/" + code, "domain=&title=t").expect(403).body())
        .doesNotContain(hidden);
  }

  @Test
  void aMemberChangesOnlyTheirOwnLinks() {
    String own = member.shorten("{'url':'a.example','tags':['" + tag + "']}");
    assertThat(member.get("/api/v1/links?tag=" + tag).each("code")).containsExactly(own, code);
    member.patch(link, "{'maxVisits':null}").expect(403);
    member.delete(link).expect(403);
    member.post(link + "/restore", null).expect(403);
    member.post(link + "/codes", "{'alias':'" + word() + "'}").expect(403);
    member.patch("/api/v1/links/" + own, "{'owner':'" + owner + "'}").expect(403);
    assertThat(edit(member, "{'filter':{'tag':['" + tag + "']},'change':{'title':'t'}}").body())
        .contains("\"matched\":1", "\"changed\":1");
    assertThat(member.patch("/api/v1/tags?tag=" + tag, "{'name':'" + word() + "'}").text("links"))
        .isEqualTo("1");
    member.delete("/api/v1/tags?tag=" + tag).expect(404);
    assertThat(author.get(link + "/history").each("action")).containsExactly("created");
  }

  @Test
  void aManagerChangesAndHandsOverAnyLink() {
    String job =
        edit(author, "{'filter':{'tag':['" + tag + "']},'change':{'title':'t'}}").text("id");
    member.get("/api/v1/edits/" + job).expect(404);
    manager.get("/api/v1/edits/" + job).expect(200);
    assertThat(manager.patch(link, "{'owner':'somebody'}").text("owner")).isEqualTo("somebody");
    assertThat(author.get(link).body()).doesNotContain(hidden);
    assertThat(
            manager
                .get("/api/v1/export?format=jsonl&q=" + Cell.link("'password':'a secret'"))
                .body())
        .contains("hasPassword")
        .doesNotContain("passwordHash");
  }

  @Test
  void aManagersSampleIsNotShownToAMemberWithTheSameOwnerName() {
    String shared = word();
    String id =
        edit(
                Cell.one.as("manager", shared),
                "{'links':[{'code':'" + code + "'}],'change':{'url':'b.example'},'dryRun':true}")
            .text("id");
    assertThat(manager.get("/api/v1/edits/" + id).body()).contains(hidden);
    assertThat(Cell.one.as("member", shared).get("/api/v1/edits/" + id).expect(200).body())
        .doesNotContain(hidden);
  }
}
