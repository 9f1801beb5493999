package dev.terse.web;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Login;
import dev.terse.testing.Reply;
import java.net.URLEncoder;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.util.HtmlUtils;
import tools.jackson.databind.JsonNode;

/** What the web app's pages say and do, without a browser. */
class PagesTest {
  private final String owner = word();
  private final String key = keyOf(owner, "member");
  private final Client api = Cell.one.keyless.withKey(key);
  private final Login member = Login.of(Cell.one.keyless, key);

  private static String keyOf(String name, String role) {
    return admin
        .post("/api/v1/keys", "{'name':'%s','role':'%s'}".formatted(name, role))
        .text("key");
  }

  private static Login signedIn(String role) {
    return Login.of(Cell.one.keyless, keyOf(word(), role));
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static String text(Reply page) {
    return HtmlUtils.htmlUnescape(page.body().replaceAll("<[^>]*>", " ")).replaceAll("\\s+", " ");
  }

  private Reply link(String code) {
    return api.get("/api/v1/links/" + code);
  }

  @Test
  void aPlaceholderTurnsForwardingOnAndIsShownAsItWasTyped() {
    String code = word();
    member
        .post(
            "/app/", "alias=/" + code + "&url=" + encoded("https://bugs.example/{path}?id={path}"))
        .expect(303);
    assertThat(Cell.browser.get("/" + code + "/7").location())
        .isEqualTo("https://bugs.example/7?id=7");
    assertThat(text(member.client().get("/app/"))).contains("bugs.example/{path}?id={path}");

    String plain = api.shorten("{'url':'" + Cell.url() + "'}");
    member
        .post("/app/links/" + plain, "was.url=old&url=" + encoded("a.example/?q={path}"))
        .expect(303);
    assertThat(link(plain).text("forwardPath")).isEqualTo("true");
  }

  @Test
  void aTakenCodeNamesItsLinkOnlyToThoseWhoMaySeeIt() {
    String code = api.shorten("{'url':'a.example','title':'Annual plan','alias':'" + word() + "'}");
    String fields = "url=b.example&alias=" + code.toUpperCase(Locale.ROOT);
    assertThat(text(signedIn("member").post("/app/", fields).expect(409)))
        .contains("taken by Annual plan", "a link of " + owner);
    for (String role : List.of("editor", "creator")) {
      for (String path : List.of("/app/", "/app/new/preview")) {
        assertThat(signedIn(role).post(path, fields).body())
            .contains("This code is taken")
            .doesNotContain("Annual plan", owner);
      }
    }
    assertThat(text(Login.of(Cell.one.keyless, null).post("/app/new/preview", fields).expect(200)))
        .doesNotContain("taken", "Free");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          title=t,                                              /p?utm_source=a+%FF&x=1&utm_medium=m#f
          utm_medium=n&was.utm_medium=m,                        /p?utm_source=a+%FF&x=1&utm_medium=n#f
          utm_medium=&was.utm_medium=m,                         /p?utm_source=a+%FF&x=1#f
          url=a.example/q&utm_source=a&was.utm_source=a,        /q?utm_source=a+%FF
          url=a.example/q?utm_source=b&utm_source=a&was.utm_source=a, /q?utm_source=b
          """)
  void aCampaignFieldChangesOnlyItsOwnParameter(String fields, String result) {
    String code =
        api.shorten("{'url':'a.example/p?utm_source=a+%FF&x=1&utm_medium=m#f','reuse':false}");
    member.post("/app/links/" + code, fields).expect(303);
    assertThat(link(code).text("url")).isEqualTo("https://a.example" + result);
  }

  @Test
  void aTypedTagTakesTheSpellingThatExistsAndAFilterStaysExact() {
    String tag = "autumn" + word();
    String first = api.shorten("{'url':'a.example','tags':['" + tag + "']}");
    String second = word();
    member
        .post(
            "/app/",
            "url=b.example&alias="
                + second
                + "&tags="
                + encoded("#" + tag.toUpperCase(Locale.ROOT)))
        .expect(303);
    assertThat(api.get("/api/v1/links?tag=" + tag).each("code")).containsExactly(second, first);

    String twin =
        api.shorten("{'url':'c.example','tags':['" + tag.toUpperCase(Locale.ROOT) + "']}");
    assertThat(member.client().get("/app/links?tag=" + tag).body())
        .contains(first)
        .doesNotContain(twin);
    member
        .post("/app/links?owner=" + owner, "all=true&action=untag&newTag=" + encoded("#" + tag))
        .expect(303);
    await().until(() -> api.get("/api/v1/links?tag=" + tag).each("code").isEmpty());
  }

  @Test
  void everyChangeOfTheWeekIsListedAndOneThatWasUndoneSaysSo() {
    String code = api.shorten("{'url':'" + Cell.url() + "'}");
    String first =
        member.post("/app/links", "action=tag&newTag=first&link=/" + code).expect(303).location();
    await()
        .untilAsserted(
            () ->
                assertThat(text(member.client().get(first)))
                    .contains("Added the tag first", "Undo"));
    for (int n = 0; n < 52; n++) {
      member
          .post("/app/links", "link=/" + code + "&action=" + (n % 2 == 0 ? "disable" : "enable"))
          .expect(303);
    }
    Reply page = member.client().get("/app/edits");
    assertThat(text(page)).contains("Disabled links", "Enabled links");
    for (int older = 0; older < 2; older++) {
      page =
          member
              .client()
              .get(
                  "/app/edits?before="
                      + page.body().split("edits\\?before=", 2)[1].substring(0, 36));
    }
    assertThat(text(page)).contains("Added the tag first").doesNotContain("Older changes");

    String undo = member.post(first + "/undo", "").expect(303).location();
    await()
        .untilAsserted(
            () ->
                assertThat(member.client().get(first).body())
                    .contains(">undone<")
                    .doesNotContain("/undo\""));
    member.post(undo + "/undo", "").expect(303);
    await()
        .untilAsserted(
            () ->
                assertThat(member.client().get(first).body())
                    .contains("/undo\"")
                    .doesNotContain(">undone<"));
  }

  @Test
  void linksGoOnlyToAnOwnerWhoCanEditThem() {
    String code = api.shorten("{'url':'" + Cell.url() + "'}");
    String reader = word();
    keyOf(reader, "viewer");
    Login manager = signedIn("manager");
    for (String typed : List.of(owner + "x", reader)) {
      assertThat(text(manager.post("/app/links/" + code, "owner=" + typed).expect(400)))
          .contains("Choose one from the list");
      manager
          .post("/app/edits/preview", "action=owner&link=/" + code + "&newOwner=" + typed)
          .expect(400);
    }
    String name = word();
    admin
        .post("/api/v1/keys", "{'name':'" + name + "','owner':'team " + name + "','role':'editor'}")
        .expect(201);
    manager.post("/app/links/" + code, "owner=" + name.toUpperCase(Locale.ROOT)).expect(303);
    assertThat(link(code).text("owner")).isEqualTo("team " + name);
  }

  @Test
  void aMemberSeesNoSettingOfAnOperators() {
    String code =
        api.shorten("{'url':'a.example','rules':[{'when':{'country':['DE']},'url':'b.example'}]}");
    Cell.browser.get("/" + code);
    await().until(() -> link(code).json().get("clicks").asInt() == 1);
    String own = "links/" + code;
    for (String path :
        List.of(
            "",
            "links?owner=",
            "new",
            "overview?owner=" + owner,
            "import",
            own,
            own + "/settings",
            own + "/routing",
            "qr/style?code=" + code)) {
      assertThat(member.client().get("/app/" + path).expect(200).body())
          .as(path)
          .doesNotContain("TERSE_", "/app/admin", " disabled=");
    }
  }

  @Test
  void aRowShowsTheLastTwoWeeksInTheViewersZone() {
    String code = api.shorten("{'url':'" + Cell.url() + "'}");
    // In this zone, the day starts at 18:15 UTC.
    ZonedDateTime firstDay =
        LocalDate.now(ZoneId.of("+05:45")).minusDays(13).atStartOfDay(ZoneId.of("+05:45"));
    for (int quarters : List.of(-1, 0)) {
      Cell.database.sql.update(
          "insert into click_quarter select id, ?, 3, 0, '{}' from link where code = ?",
          firstDay.plusMinutes(15L * quarters).toOffsetDateTime(),
          code);
    }
    Client viewer =
        member
            .client()
            .with(
                "Cookie",
                member.client().headers().get("Cookie") + "; terse_zone=Mars/Olympus|GMT+05:45");
    assertThat(viewer.get("/app/links").body())
        .contains("3 clicks in the last 14 days", "points=\"0,0 1,20 ");
  }

  @Test
  void theOverviewSaysWhyImportedTotalsAreInNoChart() {
    String code = api.shorten("{'url':'" + Cell.url() + "'}");
    Cell.database.sql.update(
        "insert into link_total select id, 4100, 0 from link where code = ?", code);
    assertThat(text(member.client().get("/app/overview?owner=" + owner)))
        .contains("4,100 clicks came with an import");
  }

  @Test
  void aFormWhoseLoginHasEndedIsKeptAlsoWhereAnonymousUseIsOff() {
    Login ended = Login.of(Cell.one.keyless.with("X-Forwarded-For", "192.0.2.46"), null);
    String fields = "link=/a&link=/b&action=tag&newTag=%22%3E&terse-signed-in=true";
    String keeper = ended.post("/app/links?tag=a+b", fields).expect(307).location();
    assertThat(ended.post(keeper, fields).expect(403).body())
        .contains(
            "action=\"/app/links?tag=a+b\"",
            "value=\"/a\"",
            "value=\"/b\"",
            "value=\"&quot;&gt;\"");
    assertThat(ended.post("/app/sign-in/again?keptFor=//evil.example", fields).body())
        .doesNotContain("evil.example");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url=htps://a.example                        | Enter a web address, such as https://example.com.
          expiredUrl=ftp:                             | Enter a web address, such as https://example.com.
          alias=a//b                                  | A code needs a word after each slash
          alias=api                                   | This word is reserved
          alias=a.                                    | The code must not end in
          alias=mine&secret=true                      | either a code that you choose or a long random one
          startsAt=2090-01-02T00:00&expiresAt=2090-01-01T00:00 | The expiry must be after the start.
          title=a%07b                                 | The title has an invisible character
          maxVisits=many                              | Enter a whole number from 1
          tags=a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u | Use at most 20 tags.
          rules=[{"when":{"system":["ios"]},"url":"x y"}] | The list of rules has a fault in rule 1, which
          """)
  void anErrorIsInPlainWords(String fields, String words) {
    String sent = fields.replace("\"", "%22").replace(" ", "+") + "&url=a.example";
    assertThat(text(member.post("/app/", sent).expect(400))).containsOnlyOnce(words);
  }

  @Test
  void aFilterOrAPeriodThatIsRefusedLeavesThePageUsable() {
    assertThat(text(member.client().get("/app/links?q=a+b+c+d+e+f+g+h+i+j+k").expect(400)))
        .contains("Search for up to 10 words.", "New link");
    assertThat(text(member.client().get("/app/links?tag=" + "t".repeat(65)).expect(400)))
        .contains("A tag must have 1 to 64", "New link");
    assertThat(
            text(
                member
                    .client()
                    .get("/app/overview?from=2030-01-02&to=2029-01-01&form=dates")
                    .expect(400)))
        .containsOnlyOnce("The start must be before the end.")
        .contains("Last 7 days");
  }

  @Test
  void theBookmarkletsTitleIsMadeToFit() {
    assertThat(
            member.client().get("/app/?url=a.example&title=Two%0Alines" + "x".repeat(600)).body())
        .contains("value=\"Two lines" + "x".repeat(491) + "\"", "document.title");
  }

  @Test
  void theExamplesForKeysAndSharesWork() {
    JsonNode schemas = admin.get("/api/openapi.json").json().at("/components/schemas");
    admin.post("/api/v1/keys", schemas.at("/NewKey/example").toString()).expect(201);
    api.post("/api/v1/shares", schemas.at("/NewShare/example").toString()).expect(201);
  }

  /** Sends a page's form as it was served, as a browser would, with some fields replaced. */
  private Reply send(String page, String action, String changes) {
    String form = member.client().get(page).body().split("<main", 2)[1];
    String fields =
        Pattern.compile(
                "<input"
                    + " (?![^>]*checkbox)(?=[^>]*name=\"([^_\"][^\"]*)\")(?=[^>]*value=\"([^\"]*)\")")
            .matcher(form)
            .results()
            .map(field -> field.group(1) + "=" + encoded(HtmlUtils.htmlUnescape(field.group(2))))
            .collect(joining("&"));
    return member.post(action, changes + "&" + fields).expect(303);
  }

  @Test
  void aCopyAndAnEditLeaveTheBytesThatNobodyTouched() {
    String url =
        "https://a.example/?utm_term={keyword}&utm_source=caf%E9&a=1&utm_campaign=x%0A&utm_source=2#/%7Bpath%7D";
    String code = api.shorten("{'url':'" + url + "'}");
    String copy = word();
    send("/app/new?copy=" + code, "/app/", "alias=" + copy);
    assertThat(link(copy).text("url")).isEqualTo(url);

    String settings = "/app/links/" + code + "/settings";
    assertThat(member.client().get(settings).body())
        .contains("?a=1&amp;utm_campaign=x%0A#/%7Bpath%7D");
    send(settings, settings, "title=t");
    assertThat(link(code).body()).contains(url).doesNotContain("forwardPath");
  }

  @Test
  void aPlaceholderStaysTextIfForwardingWasUnticked() {
    String code = word();
    member
        .post(
            "/app/",
            "chose.forwardPath=true&alias=" + code + "&url=" + encoded("a.example/?t={path}"))
        .expect(303);
    assertThat(Cell.browser.get("/" + code).location()).isEqualTo("https://a.example/?t={path}");
  }

  @Test
  void twoTagsStayTwoBesideATagWithAComma() {
    String tags = "a" + owner + ", b" + owner;
    String code = api.shorten("{'url':'a.example','tags':['" + tags + "']}");
    member.post("/app/links/" + code, "tags=" + encoded(tags)).expect(303);
    assertThat(link(code).json().get("tags")).hasSize(2);
  }

  @Test
  void aPageOfAnotherVersionStillGetsItsStyle() {
    String sheet =
        member
            .client()
            .get("/app/tags")
            .body()
            .replaceFirst("(?s).*?(/app/assets/\\w+/base.css).*", "$1");
    assertThat(member.client().get(sheet).expect(200).header("Cache-Control"))
        .contains("immutable");
    assertThat(
            member.client().get("/app/assets/other/base.css").expect(200).header("Cache-Control"))
        .isEqualTo("no-store");
  }

  /** These messages name the parameters of an import. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b,c/x.example,2,3               | Choose the column that holds the destinations.
          url,created/a.example,03-04-2024  | Choose the date order.
          url,utm_source/a.example,mail     | only if you choose their meaning below.
          url,hidden/a.example,yes          | choose it for that column.
          url,alias/b.example,TAKEN         | unless you tick “Update”.
          """)
  void anImportsReportIsInPlainWords(String lines, String words) {
    String taken = api.shorten("{'url':'a.example','alias':'" + word() + "'}");
    String id =
        api.form("/api/v1/imports?dryRun=true", lines.replace('/', '\n').replace("TAKEN", taken))
            .expect(202)
            .text("id");
    await()
        .untilAsserted(
            () ->
                assertThat(text(member.client().get("/app/import/report?id=" + id)))
                    .contains(words));
  }

  @Test
  void theOverviewDrawsThePeriodBeforeAndLeavesItsTableForLater() {
    String code = api.shorten("{'url':'" + Cell.url() + "'}");
    Cell.database.sql.update(
        """
        insert into click_quarter select id, date_trunc('hour', now()) - days * interval '24 hours', clicks, 0, details::json
        from link, (values (10, 4, '{"rDirect":3,"rb.example":1}'), (40, 2, '{}')) v (days, clicks, details) where code = ?
        """,
        code);
    Reply page = member.client().get("/app/overview?owner=" + owner);
    assertThat(text(page))
        .contains("Clicks 4 +100%", "4 clicks; 2 before", "Direct 3 75%", "b.example 1 25%");
    assertThat(page.body())
        .contains("<polyline class=\"before\"", "/app/charts/table?")
        .doesNotContain(code);
    assertThat(member.client().get("/app/charts/table?owner=" + owner).body()).contains(code);
  }
}
