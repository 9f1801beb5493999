package dev.terse.redirect;

import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.terse.host.Domains;
import dev.terse.platform.store.LateIndexes;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Visits to a staff-only domain. */
@Slow
class StaffVisitTest {
  private static final Database database = new Database();
  private static final Node node = new Node(database);
  private static final Client admin = node.admin;

  private final String host = word();
  private final String root = "/app/go/" + host;
  private final Client stranger = node.browser.with("Host", host);
  private final Client member = signedIn("member");

  StaffVisitTest() {
    admin.post("/api/v1/domains", "{'host':'" + host + "','staffOnly':true}").expect(201);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static Client signedIn(String role) {
    String key =
        admin.post("/api/v1/keys", "{'name':'%s','role':'%s'}".formatted(word(), role)).text("key");
    return Login.of(node.keyless, key).client().asBrowser();
  }

  private Reply link(String alias, String more) {
    return admin
        .post(
            "/shorten",
            "{'url':'to.example/%s','alias':'%1$s','domain':'%s'%s}"
                .formatted(alias, host, more.isEmpty() ? "" : "," + more))
        .expect(201);
  }

  private String api(String code, String below) {
    return "/api/v1/links/" + code + below + "?domain=" + host;
  }

  private static List<String> offered(Reply page) {
    return Pattern.compile("class=\"short\" href=\"/app/go/\\w+/(.*?)\"")
        .matcher(page.body())
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  @Test
  void signedOutAnExistingAndAnUnknownCodeGiveTheSameAnswer() {
    assertThat(link("real", "'redirectStatus':301").text("shortUrl"))
        .isEqualTo("http://" + host + "/real");
    member.get(root + "/real").expect(301);
    for (Client client :
        List.of(
            stranger,
            stranger.with("User-Agent", "Slackbot-LinkExpanding 1.0").with("Accept", "*/*"))) {
      for (String method : List.of("GET", "HEAD", "POST")) {
        for (String path : List.of("/%s", "/%s+", "/%s/a?b=c", root + "/%s", root + "/%s+")) {
          Function<String, String> answer =
              code -> {
                Reply reply = client.send(method, path.formatted(code), null);
                return (reply.status() + reply.whole())
                    .replace(code, "CODE")
                    .replaceFirst("date=\\[.*?]", "");
              };
          assertThat(answer.apply("real"))
              .isEqualTo(answer.apply("fake"))
              .contains("no-store")
              .startsWith(path.startsWith(root) ? "303" : "302");
        }
      }
    }
    assertThat(stranger.get("/real/a?b=c").location())
        .isEqualTo(node.keyless.base() + root + "/real/a?b=c");
    stranger.get("/robots.txt").expect(200);
    stranger.get("/actuator/health/liveness").expect(200);
    admin.with("Host", host).get("/api/v1/me").expect(200);
    admin.send("PUT", "/api/v1/domains/" + host + "/well-known/assetlinks.json", "[]").expect(204);
    stranger.get("/.well-known/assetlinks.json").expect(200);
  }

  @Test
  void everyRoleMayVisitAndEachVisitCountsOnce() {
    link("wiki", "'redirectStatus':301");
    for (String role : List.of("admin", "manager", "member", "editor", "creator", "viewer")) {
      Reply visit = signedIn(role).get(root + "/wiki").expect(301);
      assertThat(visit.location()).isEqualTo("https://to.example/wiki");
      // A browser that kept it would go on opening the link after its login has ended.
      assertThat(visit.header("Cache-Control")).contains("no-store");
    }
    stranger.get("/wiki").expect(302);
    admin.get(root + "/wiki").expect(303);
    await().until(() -> admin.get(api("wiki", "")).json().get("clicks").asInt() == 6);
  }

  @Test
  void everyPathThatAPublicLinkForwardsSurvivesTheSignIn() {
    link("wiki", "'forwardPath':true,'forwardQuery':true");
    String twin =
        admin.shorten(
            "{'url':'to.example/wiki','alias':'%s','forwardPath':true,'forwardQuery':true}"
                .formatted(word()));
    for (String rest :
        List.of(
            "/a%2Fb",
            "/a;b=c", "/100%25", "/a//b/", "/a%5Cb", "/C++", "/%C3%A9?q=%26+x&r", "/a%3Fb%23c")) {
      String there = stranger.get("/wiki" + rest).location().replace(node.keyless.base(), "");
      String next = node.browser.get(there).expect(303).location().split("\\?", 2)[1];
      assertThat(
              Login.of(node.keyless, null)
                  .post("/app/sign-in", next + "&key=" + Node.ADMIN_KEY)
                  .location())
          .isEqualTo(there);
      assertThat(member.get(there).expect(302).location())
          .isEqualTo(node.browser.get("/" + twin + rest).expect(302).location());
    }
  }

  @Test
  void aPasswordAndALimitWorkAtTheAppsAddress() {
    link("safe", "'password':'open sesame','maxVisits':1");
    assertThat(member.get(root + "/SA-FE").expect(200).body())
        .contains("action=\"" + root + "/safe\"");
    node.browser.form(root + "/safe", "password=open+sesame").expect(303);
    member.form(root + "/safe", "password=wrong").expect(403);
    assertThat(member.form(root + "/safe", "password=open+sesame").location())
        .isEqualTo("https://to.example/safe");
    member.get(root + "/safe").expect(410);
  }

  @Test
  void aStaffLinkNeedsALoginThroughItsCodeOnAPublicDomain() {
    link("plan", "");
    String added = word();
    admin
        .post(api("plan", "/codes"), "{'alias':'%s','domain':'localhost'}".formatted(added))
        .expect(201);
    // The second round is answered from memory.
    for (String path : List.of("/" + added, "/" + added + "+", "/" + added)) {
      assertThat(node.browser.get(path).location()).endsWith("/app/go/localhost" + path);
    }
    assertThat(member.get("/app/go/localhost/" + added).location())
        .isEqualTo("https://to.example/plan");
    member.get("/app/go/localhost/" + admin.shorten("{'url':'public.example'}")).expect(404);
    member.get("/app/go/unknown.example/plan").expect(404);
    admin.patch("/api/v1/domains/" + host, "{'staffOnly':false}").expect(200);
    assertThat(node.browser.get("/" + added).location()).isEqualTo("https://to.example/plan");
  }

  @Test
  void theOnlyCodeThatDiffersInCaseAndPunctuationAnswers() {
    link("meeting-notes", "'forwardPath':true");
    link("team/on_call", "");
    link("a-b", "");
    link("a.b", "");
    for (String path : List.of("/meetingnotes", "/Meeting_Notes", "/meeting.notes/")) {
      assertThat(member.get(root + path).location()).isEqualTo("https://to.example/meeting-notes");
    }
    assertThat(member.get(root + "/meetingnotes/x%2Fy").location())
        .endsWith("/meeting-notes/x%2Fy");
    assertThat(member.get(root + "/meetingnotes+").expect(200).body()).contains("to.example");
    assertThat(member.get(root + "/Team/oncall").location()).endsWith("/team/on_call");
    member.get(root + "/team/oncall/more").expect(404);
    assertThat(offered(member.get(root + "/ab").expect(404))).containsExactly("a-b", "a.b");
    admin.delete(api("a-b", "")).expect(204);
    assertThat(member.get(root + "/ab").location()).endsWith("/a.b");
  }

  @Test
  void aMissOffersNearMatchesThatTheCallerMayRead() {
    Stream.of("wiki-search", "wifi", "hr-benefits", "payroll").forEach(alias -> link(alias, ""));
    link("wiki", "'forwardPath':true");
    link("wikis", "'expiresAt':'2020-01-01T00:00Z'");
    assertThat(offered(member.get(root + "/wikki").expect(404)))
        .containsExactly("wiki", "wifi", "wiki-search");
    assertThat(offered(member.get(root + "/iwki/a"))).containsExactly("wiki/a");
    assertThat(offered(member.get(root + "/wik/search"))).contains("wiki-search", "wiki/search");
    assertThat(offered(member.get(root + "/wikisearc/h")))
        .contains("wiki")
        .doesNotContain("wiki/h");
    assertThat(offered(member.get(root + "/?q=wikki"))).startsWith("wiki");
    assertThat(offered(member.get(root + "/benefits"))).containsExactly("hr-benefits");
    assertThat(member.get(root + "/wikki").body()).contains("name=\"alias\" value=\"wikki\"");
    assertThat(signedIn("viewer").get(root + "/wikki").body())
        .contains("/wiki\"")
        .doesNotContain("<form class=\"field");
    for (String role : List.of("editor", "creator")) {
      assertThat(offered(signedIn(role).get(root + "/wikki").expect(404))).isEmpty();
    }
    admin.patch("/api/v1/domains/" + host, "{'private':true}").expect(200);
    assertThat(offered(member.get(root + "/wikki").expect(404))).isEmpty();
    assertThat(offered(member.get(root + "/").expect(200))).isEmpty();
    member.get(root + "/wiki").expect(302);
  }

  @Test
  void aWordThatCannotBeACodeSaysWhy() {
    for (String word : List.of("app", "api", "shorten", "actuator", "api/users", "app/sign-in")) {
      assertThat(stranger.get("/" + word).location()).endsWith(root + "/" + word);
      assertThat(member.get(root + "/" + word).expect(404).body()).contains("reserved");
    }
    assertThat(member.get(root + "/%3Cb%3Ea%20b").expect(404).body())
        .contains("&lt;b&gt;a b", "but not")
        .doesNotContain("<b>");
    for (String odd : List.of("/" + "x".repeat(5000), "/-", "/+x", "//")) {
      assertThat(member.get(root + odd).status()).as(odd).isEqualTo(404);
    }
  }

  @Test
  void theRootIsADirectoryWithTheMostUsedFirst() {
    link("used", "'title':'Holidays'");
    link("newer", "");
    member.get(root + "/used").expect(302);
    await()
        .until(() -> offered(member.get(root + "/").expect(200)).equals(List.of("used", "newer")));
    assertThat(offered(member.get(root + "?q=holi"))).containsExactly("used");
    admin
        .patch(
            "/api/v1/domains/" + host,
            "{'rootUrl':'home.example','notFoundUrl':'find.example/?q={path}'}")
        .expect(200);
    assertThat(member.get(root + "/").location()).isEqualTo("https://home.example/");
    assertThat(member.get(root + "/a&b").location()).isEqualTo("https://find.example/?q=a%26b");
  }

  @Test
  void theAddressBarReachesALinkThroughOpenSearch() {
    String template =
        node.browser
            .get("/app/directory/" + host + "/opensearch.xml")
            .expect(200)
            .body()
            .replaceFirst("(?s).*template=\"http://[^/]+(.*?)\".*", "$1");
    Map.of(
            host + "%2Fwiki",
            "/wiki",
            "wiki",
            "/wiki",
            "wiki%2Fa%3Fb%3Dc",
            "/wiki/a?b=c",
            "wiki+sick+leave",
            "/wiki/sick%20leave",
            "100%25",
            "/100%25",
            "",
            "/")
        .forEach(
            (typed, path) ->
                assertThat(node.browser.get(template.replace("{searchTerms}", typed)).location())
                    .isEqualTo(root + path));
    node.browser.get(template.replace("{searchTerms}", "../../sign-out")).expect(400);
  }

  @Test
  void noLinkMayLeadToAStaffVisit() {
    admin.post("/shorten", "{'url':'%s%s/loop'}".formatted(node.keyless.base(), root)).expect(400);
    admin.post("/shorten", "{'url':'http://%s/loop'}".formatted(host)).expect(400);
  }

  @Test
  void theIndexesOfLooseCodesFollowTheStaffDomains() {
    LateIndexes indexes = node.bean(LateIndexes.class);
    String count = "select count(*) from pg_indexes where indexname like '%changing%'";
    await().atMost(Duration.ofMinutes(1)).until(indexes::areBuilt);
    assertThat(database.number(count)).isEqualTo(2);
    node.bean(Domains.class)
        .staffOnly()
        .forEach(
            domain ->
                admin.patch("/api/v1/domains/" + domain.host(), "{'staffOnly':false}").expect(200));
    await().atMost(Duration.ofMinutes(1)).until(() -> database.number(count) == 0);
  }

  @Test
  void theFormWarnsOfACodeThatAnotherAnswersAlready() {
    link("pay-roll", "");
    assertThat(member.get("/app/new?alias=payroll&domain=" + host).body())
        .contains("already opens the go-link “pay-roll”");
  }

  @Test
  void aStaffVisitFollowsRules() {
    link("help", "'rules':[{'when':{'language':['de']},'url':'de.example'}]");
    assertThat(member.with("Accept-Language", "de").get(root + "/help").location())
        .isEqualTo("https://de.example/");
  }

  @Test
  void theDefaultDomainCanBeForStaffUnderABasePathButNotWithCells() {
    Database own = new Database();
    try (Node based = new Node(own, "terse.base-url=http://s.example/s")) {
      based.admin.shorten("{'url':'to.example','alias':'on-call'}");
      based.admin.patch("/api/v1/domains/s.example", "{'staffOnly':true}").expect(200);
      assertThat(based.admin.get("/api/v1/audit?action=domain").each("subject"))
          .containsExactly("s.example is for staff only");
      assertThat(based.browser.get("/s/oncall").location())
          .isEqualTo("http://s.example/s/app/go/s.example/oncall");
      Client staff = Login.of(based.keyless, Node.ADMIN_KEY).client();
      assertThat(staff.get("/s/app/go/s.example/oncall").location())
          .isEqualTo("https://to.example/");
      assertThat(staff.get("/s/app/go/s.example/onkall").expect(404).body())
          .contains("href=\"/s/app/go/s.example/on-call\"");
      assertThat(staff.get("/s/app/go/s.example/app").location()).isEqualTo("/s/app/");
    }
    assertThatThrownBy(() -> new Node(own, "terse.cells=b_").close())
        .hasStackTraceContaining("while a domain is for staff only");
  }

  @Test
  void aChangeOfPurposeReachesAnotherNode() {
    link("plan", "");
    try (Node other = new Node(database)) {
      Client viewer = other.as("viewer", word());
      viewer.get(api("plan", "")).expect(200);
      admin.patch("/api/v1/domains/" + host, "{'private':true,'staffOnly':false}").expect(200);
      Cell.withinTwoSeconds(() -> viewer.get(api("plan", "")).expect(404));
      assertThat(other.browser.with("Host", host).get("/plan").location())
          .isEqualTo("https://to.example/plan");
    }
  }
}
