package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;

/** What people do in the web app, in a real browser. The journeys run in order, on one instance. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Slow
class JourneysTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final String LONG_ALIAS =
      "a-very-long-code-that-must-wrap-and-never-be-clipped-on-a-narrow-screen-2030";

  private static Browser browser;
  private static Node node;

  @BeforeAll
  static void start() {
    browser = new Browser();
    node = new Node(new Database(), "terse.trusted-proxies=127.0.0.1");
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
      node.close();
    }
  }

  private static void open(String path) {
    browser.driver.get(node.keyless.base() + path);
  }

  private static void openTab(String label) {
    browser.press(label);
    browser.sees("main [aria-current=page]", label);
  }

  private static Reply link(String code) {
    return node.admin.get("/api/v1/links/" + code);
  }

  @Test
  @Order(1)
  void signsInAndFindsHelpfulEmptyPages() throws IOException {
    open("/app/links");
    browser.type("not-the-key", Keys.ENTER);
    browser.sees("#key-error", "unknown");
    browser.audit("sign-in");
    browser.fill("key", Node.ADMIN_KEY + Keys.ENTER);
    browser.sees("#results", "No links yet");
    browser.audit("links-empty");
    assertThat(browser.driver.manage().getCookies())
        .hasSize(2)
        .allMatch(cookie -> cookie.isHttpOnly() && cookie.getSameSite().equals("Lax"));
    open("/app/overview");
    browser.sees("#charts", "No clicks in this range");
    browser.audit("overview-empty");
  }

  @Test
  @Order(2)
  void pastesPressesEnterAndCopiesByKeyboardAlone() throws IOException {
    open("/");
    browser.audit("shorten");
    browser.type("example.com/guide", Keys.ENTER);
    String first = browser.find("#short").getDomAttribute("href");
    browser.type(Keys.ENTER);
    browser.sees("[data-copy]", "Copied");
    assertThat(
            browser.driver.executeAsyncScript("navigator.clipboard.readText().then(arguments[0])"))
        .isEqualTo(first);
    browser.fill("url", "example.com/guide" + Keys.ENTER);
    browser.sees(".result", "already had a short link");
    browser.audit("shorten-reused");
    browser.press("Make a separate link");
    browser.eventually(
        () -> assertThat(browser.find("#short").getDomAttribute("href")).isNotEqualTo(first));
  }

  @Test
  @Order(3)
  void anErrorStandsBesideItsFieldAndKeepsWhatWasTyped() throws IOException {
    open("/app/");
    browser.fill("url", "example.com/sale?utm_source=old&a=1#top");
    browser.press("Options");
    browser.press("Campaign (UTM)");
    Map.of(
            "alias",
            "spring sale",
            "title",
            "Spring sale",
            "tags",
            "mail, spring",
            "utm_source",
            "news letter")
        .forEach(browser::fill);
    browser.driver.executeScript("expiresAt.value = '2090-01-01T12:00'");
    browser.press("Shorten");
    browser.sees("#alias-error", "may hold letters");
    browser.audit("shorten-error");
    browser.fill("alias", "spring" + Keys.ENTER);
    browser.sees("#short", "/spring");
    assertThat(link("spring").body())
        .contains(
            "\"https://example.com/sale?a=1&utm_source=news%20letter#top\"",
            "[\"mail\",\"spring\"]", "2090-01-01T06:15:00Z");
  }

  @Test
  @Order(4)
  void searchesAndChangesASelection() throws IOException {
    node.admin
        .post(
            "/shorten/bulk",
            """
            [{'url':'example.com/handbook','alias':'%s','title':'%s','tags':['<b>bold</b>']},
             {'url':'example.com/board/minutes','alias':'minutes','title':'Board minutes','password':'open sesame'},
             {'url':'example.com/invite','alias':'invite','maxVisits':5},
             {'url':'example.com/winter','alias':'winter','title':'Winter sale','tags':['mail'],'expiresAt':'2020-01-01T00:00Z'}]
            """
                .formatted(LONG_ALIAS, MARKUP))
        .expect(200);
    open("/app/links");
    browser.sees(".links", MARKUP, "<b>bold</b>", LONG_ALIAS, "Expired", "Password", "5 left");
    browser.find("[value='localhost/invite']").click();
    browser.audit("links");
    browser.fill("q", "SALE");
    // Results for the first letters alone would be replaced, and the selection with them.
    browser.eventually(() -> assertThat(browser.driver.getCurrentUrl()).contains("q=SALE"));
    browser.eventually(
        () ->
            assertThat(browser.find(".links").getText())
                .contains("winter", "spring")
                .doesNotContain("minutes"));
    browser.sees("#total", "2 links");
    browser.find("[data-select-all]").click();
    browser.press("Change…");
    browser.fill("newTag", "sales" + Keys.ENTER);
    browser.sees("#preview", "Tags: mail → mail, sales");
    assertThat(node.admin.get("/api/v1/links?tag=sales").each("code")).isEmpty();
    browser.press("Change 2 links");
    browser.sees("h1", "Change of tags");
    assertThat(node.admin.get("/api/v1/links?tag=sales").each("code"))
        .containsExactly("winter", "spring");
    for (String action : List.of("disable", "delete")) {
      open("/app/links");
      browser.find("[value='localhost/winter']").click();
      browser.press("Change…");
      browser.find("#action [value=" + action + "]").click();
      browser.press("Preview");
      browser.press("Change 1 link");
      browser.sees("h1", "Change of state");
      assertThat(link("winter").text("state")).isEqualTo(action + "d");
    }
  }

  @Test
  @Order(5)
  void editsALinkAndReadsItsClicks() throws IOException {
    Random random = new Random(5);
    List<String> referrers =
        List.of(
            "",
            "https://mail.example/",
            "https://mail.example/",
            "https://news.example/",
            "https://" + MARKUP);
    List<String> agents =
        List.of(
            Client.FIREFOX,
            "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)"
                + " Chrome/140.0.0.0 Mobile Safari/537.36");
    for (int click = 0; click < 400; click++) {
      node.setTime(
          Instant.now()
              .minus(Duration.ofHours(random.nextInt(1 + random.nextInt(680))))
              .toString());
      node.browser
          .with("Referer", referrers.get(random.nextInt(5)))
          .with("User-Agent", agents.get(Math.min(1, random.nextInt(3))))
          .with("CF-IPCountry", List.of("NP", "NP", "DE", "BR").get(random.nextInt(4)))
          .get("/spring");
    }
    node.setTime(null);
    node.keyless.get("/spring");
    await().until(() -> link("spring").json().get("botClicks").asInt() == 1);
    open("/app/links/spring");
    assertThat(browser.find("#expiresAt").getDomProperty("value")).isEqualTo("2090-01-01T12:00");
    node.admin.patch("/api/v1/links/spring", "{'tags':['edited meanwhile']}");
    browser.fill("title", "Spring sale 2030" + Keys.ENTER);
    browser.sees(".history", "Title: Spring sale → Spring sale 2030");
    assertThat(link("spring").body()).contains("2090-01-01T06:15:00Z", "edited meanwhile");
    browser.sees("#charts", "400", "Asia/Kat", "Nepal", "mail.example", "Android");
    browser.sees(".notice.warn", "localhost");
    browser.eventually(
        () -> assertThat(browser.find(".qr img").getDomProperty("naturalWidth")).isEqualTo("512"));
    browser.press("Colours and logo");
    browser.fill("qr-margin", "2");
    browser.eventually(
        () -> assertThat(browser.find(".qr img").getDomProperty("src")).contains("margin=2"));
    browser.driver.executeScript(
        "const input = arguments[0]; input.value = '#eeeeee'; input.form.dispatchEvent(new"
            + " Event('input'))",
        browser.find("#qr-color"));
    browser.sees("#qr-style", "too little contrast");
    browser.audit("link");
    browser.find("#range [value=day]").click();
    browser.eventually(
        () -> assertThat(browser.driver.findElements(By.cssSelector(".column"))).hasSize(24));
    open("/app/overview");
    browser.sees("#charts", "Clicks by link", "/spring");
    browser.audit("overview");
    browser.driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
    assertThat(browser.find("#view").isDisplayed()).isFalse();
    Files.write(
        Path.of("target/screenshots/overview-print.png"),
        browser.driver.getScreenshotAs(OutputType.BYTES));
    browser.driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", ""));
    browser.find("#range [value=last_month]").click();
    browser.sees(
        "#period",
        "All links · 1 "
            + YearMonth.now(ZoneId.of("Asia/Kathmandu"))
                .minusMonths(1)
                .format(DateTimeFormatter.ofPattern("MMM yyyy", Locale.ENGLISH)));
    assertThat(browser.driver.getCurrentUrl()).contains("range=last_month", "timeZone=Asia%2FKat");
    browser.driver.navigate().back();
    browser.sees("#charts", "/spring");
    assertThat(browser.find("#range").getDomProperty("value")).isEqualTo("month");
    browser.press("Share…");
    browser.fill("name", "Spring report" + Keys.ENTER);
    browser.sees(".entries", "Spring report", "All links");
    browser.audit("shares");
    browser.press("Spring report");
    browser.sees("#charts", "Top links", "Spring sale 2030");
    browser.audit("shared");
    open("/app/overview");
    browser.find("#recent-tags [value='<b>bold</b>']");
    browser.fill("tag", "<b>bold</b>" + Keys.ENTER);
    browser.sees("#charts", "No clicks");
  }

  @Test
  @Order(6)
  void pagesThroughALongList() {
    node.admin.post(
        "/shorten/bulk",
        IntStream.range(0, 70)
            .mapToObj("{'url':'many.example/%d'}"::formatted)
            .toList()
            .toString());
    open("/app/links?q=many");
    browser.press("Show more");
    browser.eventually(
        () -> assertThat(browser.driver.findElements(By.cssSelector(".links > li"))).hasSize(70));
  }

  @Test
  @Order(7)
  void administers() throws IOException {
    open("/app/admin/keys");
    browser.fill("name", "newsletter");
    browser.doubleClick("main .primary");
    Client editor = node.keyless.withKey(browser.find("#issued").getText());
    editor.get("/api/v1/links").expect(200);
    browser.audit("keys");
    browser.driver.navigate().refresh();
    assertThat(browser.find("main").getText())
        .containsOnlyOnce("Owner newsletter")
        .contains("last used")
        .doesNotContain("Copy this key");
    browser.find("[aria-label='Revoke newsletter']").click();
    browser.driver.switchTo().alert().accept();
    browser.sees(".notice", "revoked");
    editor.get("/api/v1/links").expect(401);

    openTab("Domains");
    browser.fill("host", "bücher.example" + Keys.ENTER);
    browser.sees(".entries", "bücher.example");
    browser.press("Remove");
    browser.driver.switchTo().alert().accept();
    browser.sees(".notice", "Removed");
    browser.fill("host", "go.example" + Keys.ENTER);
    browser.find("[aria-label='Edit go.example']").click();
    browser.sees("#save", "Edit go.example");
    browser.fill("rootUrl", "example.com" + Keys.ENTER);
    browser.sees(".entries", "Root: https://example.com/");
    browser.audit("domains");

    openTab("Blocked hosts");
    browser.fill("host", "phishing.example" + Keys.ENTER);
    browser.sees(".entries", "phishing.example");
    browser.audit("blocked-hosts");

    // This node may not reach loopback, so the trial is refused before it connects.
    openTab("Webhooks");
    browser.fill("url", "ftp://127.0.0.1/" + Keys.ENTER);
    browser.sees("#url-error", "must start with https://");
    browser.fill("url", "http://127.0.0.1:" + node.port + "/hook" + Keys.ENTER);
    browser.sees("#issued", "whsec_");
    browser.press("Send a trial");
    browser.sees("#deliveries", "webhook.test", "Retrying", "TERSE_WEBHOOK_ALLOW");
    browser.fill("tag", "shop" + Keys.ENTER);
    browser.sees("#webhooks", "only the tag shop");
    browser.press("Pause");
    browser.sees("#webhooks", "Paused");
    browser.audit("webhooks");
    browser.press("Resume");
    browser.press("Retry now");
    browser.sees("main", "The waiting events are due now.");
    browser.press("Remove");
    browser.driver.switchTo().alert().accept();
    browser.sees(".empty", "There are no webhooks");

    openTab("Capacity");
    browser.sees(".entries", "2,176,782,336", "UUID v4", "5.32 × 10³⁶");
    browser.fill("alphabet", "base66");
    browser.fill("length", "5" + Keys.ENTER);
    browser.sees(".entries", "1,176,433,632");
    browser.fill("links", "2,000,000" + Keys.ENTER);
    browser.sees("#length-for-links", "TERSE_CODE_LENGTH to 6");
    browser.audit("capacity");
  }

  @Test
  @Order(8)
  void visitorsPagesWorkWithoutJavaScript() throws IOException {
    for (Map.Entry<String, String> page :
        Map.of(
                "not-found",
                "/nothing",
                "gone",
                "/winter",
                "password",
                "/minutes",
                "continue",
                "/invite",
                "preview",
                "/spring+")
            .entrySet()) {
      open(page.getValue());
      browser.audit("visitor-" + page.getKey());
    }
    // Another origin, which a form-action policy would block.
    String elsewhere = Cell.one.keyless.base() + "/robots.txt";
    node.admin.patch("/api/v1/links/minutes", "{'url':'" + elsewhere + "'}").expect(200);
    browser.driver.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", true));
    open("/minutes");
    browser.fill("password", "wrong" + Keys.ENTER);
    browser.sees("#wrong", "not right");
    browser.fill("password", "open sesame" + Keys.ENTER);
    browser.eventually(() -> assertThat(browser.driver.getCurrentUrl()).isEqualTo(elsewhere));
    browser.driver.executeCdpCommand(
        "Emulation.setScriptExecutionDisabled", Map.of("value", false));
  }

  @Test
  @Order(10)
  void triesAFileAndThenImportsIt(@TempDir Path folder) throws IOException {
    open("/app/import");
    browser
        .find("#file")
        .sendKeys(
            Files.writeString(
                    folder.resolve("links.csv"),
                    "URL;Kurz;Tags;Notes\nexample.com/moved;moved;mail;a note\nnonsense;;;\n")
                .toString());
    browser.sees(
        "#report", "nothing was stored", "UTF-8", "Line 3", "column.alias=Kurz", "(a new code)");
    browser.find("#column-2 [value=alias]").click();
    browser.sees("#sample", "/moved → https://example.com/moved", "Tags: mail");
    browser.audit("import-preview");
    link("moved").expect(404);
    browser.doubleClick("#upload .primary");
    browser.sees("#report", "Imported", "Download every row");
    browser.driver.executeCdpCommand(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", folder.toString()));
    browser.press("Download your sheet");
    browser.eventually(
        () ->
            assertThat(folder.resolve("links-short-links.csv"))
                .content(UTF_8)
                .contains("a note", node.keyless.base() + "/moved"));
    browser.driver.navigate().refresh();
    browser.sees("#report", "Imported");
    assertThat(node.admin.get("/api/v1/imports").each("dryRun"))
        .containsExactly("false", "true", "true");
    link("moved").expect(200);
    browser.audit("import");
  }

  @Test
  @Order(9)
  void theApiCanBeBrowsedOffline() {
    browser.driver.manage().logs().get("browser");
    open("/api/docs");
    browser.sees("#api", "Shorten a URL", "/api/v1/links/{code}/qr");
    assertThat(browser.driver.manage().logs().get("browser").getAll()).isEmpty();
  }

  @Test
  @Order(11)
  void makesRulesTriesThemAndRenamesTheLink() throws IOException {
    node.admin.shorten("{'url':'example.com/app','alias':'get/app'}");
    open("/app/links/get%2Fapp");
    browser.press("Add a rule");
    browser.find("[name='when.system.android']").click();
    browser.fill("ruleUrl", "play.example/app" + Keys.ENTER);
    browser.sees("#rules", "1. Visitors on Android go to https://play.example/app");
    browser.press("Add a rule");
    browser.find("[name='when.system.ios']").click();
    browser.find("[name='when.country']").sendKeys("de, UK");
    browser.fill("ruleUrl", "apple.example/de/app" + Keys.ENTER);
    browser.sees("#rules .error", "two-letter codes");
    assertThat(browser.find("#url").getDomProperty("value")).isEqualTo("https://example.com/app");
    browser.audit("rule-error");
    browser.find("[name='when.country']").clear();
    browser.find("[name='when.country']").sendKeys("de, at", Keys.ENTER);
    browser.find("[aria-label='Move rule 2 up']").click();
    browser.sees("#rules", "1. Visitors on iOS in Germany or Austria go to");

    browser.press("Rename, or add a code");
    browser.fill("alias", "app/get");
    browser.press("Rename the link");
    browser.sees("#alias-error", "reserved");
    browser.fill("alias", "download");
    browser.press("Rename the link");
    browser.sees("h1", "/download");
    browser.sees("#codes", "/get/app");
    browser.sees(
        ".history",
        "Code: get/app → download",
        "Rules: none → Visitors on Android to https://play.example/app");

    browser.press("Where would a visitor go?");
    browser.sees("#route", "No rule applies");
    browser.find("#system").sendKeys("iOS");
    browser.find("#country").sendKeys("Austria");
    browser.sees("#route", "Rule 1 sends this visitor to https://apple.example/de/app");
    browser.audit("rules");
  }

  @Test
  @Order(12)
  void runsASplitTestAndPicksItsWinner() throws IOException {
    node.admin.shorten("{'url':'example.com/a','alias':'test'}");
    node.browser.get("/test").expect(302);
    open("/app/links/test");
    browser.press("Start a split test");
    browser.fill("variant1", "example.com/b" + Keys.ENTER);
    browser.sees("#split", "0 clicks");
    long toB =
        IntStream.range(0, 50)
            .filter(
                n ->
                    node.browser
                        .with("X-Forwarded-For", "198.51.100." + n)
                        .get("/test")
                        .location()
                        .endsWith("/b"))
            .count();
    await().until(() -> link("test").json().get("clicks").asInt() == 51);
    open("/app/links/test");
    browser.sees(
        "#split li:first-child", (50 - toB) + " clicks, a share of " + (100 - 2 * toB) + "%");
    browser.sees("#charts", "Destinations");
    browser.audit("split");
    browser.find("[name=winner][value='1']").click();
    browser.driver.switchTo().alert().accept();
    browser.sees("#split", "Start a split test");
    assertThat(link("test").text("url")).isEqualTo("https://example.com/b");
    open("/download+");
    browser.audit("visitor-preview-of-rules");
  }

  @Test
  @Order(13)
  void aVisitLimitTicksConfirmAndAnAdminStoresAnAppFile() throws IOException {
    open("/app/");
    browser.press("Options");
    browser.fill("maxVisits", "1");
    assertThat(browser.find("[name=confirm]").isSelected()).isTrue();
    browser.find("[name=confirm]").click();
    browser.fill("maxVisits", "2");
    assertThat(browser.find("[name=confirm]").isSelected()).isFalse();

    open("/app/admin/domains?edit=go.example");
    browser.find("#logo-file").sendKeys(Path.of("docs/screenshot.png").toAbsolutePath().toString());
    browser.sees("#logo", "Remove the logo");
    browser.press("/.well-known/apple-app-site-association");
    browser.find("textarea").sendKeys("{\"applinks\": {}");
    browser.press("Save the file");
    browser.sees("details .error", "not valid JSON");
    browser.audit("domain-files");
    browser.find("textarea").sendKeys(Keys.END, "}");
    browser.press("Save the file");
    browser.sees("summary", "Served");
    assertThat(
            node.keyless
                .with("Host", "go.example")
                .get("/.well-known/apple-app-site-association")
                .body())
        .isEqualTo("{\"applinks\": {}}");
  }

  @Test
  @Order(14)
  void movesAllLinksThatMatchAndUndoesIt() throws IOException {
    open("/app/links?q=many");
    browser.find("[data-select-all]").click();
    browser.find("[name=all]").click();
    browser.press("Change…");
    browser.find("#action [value=replace]").click();
    browser.press("Preview");
    browser.sees("#preview", "Fill in the text to replace");
    browser.fill("from", "many.example");
    browser.fill("to", "moved.example" + Keys.ENTER);
    browser.sees(
        "#preview",
        "Change 70 links",
        "Destination: https://many.example/",
        " → https://moved.example/");
    browser.audit("links-preview");
    browser.doubleClick("#preview .primary");
    browser.sees("h1", "Change of destination");
    browser.sees("#changed", "70");
    browser.audit("edit");
    assertThat(node.admin.get("/api/v1/links?q=many&total=true").text("total")).isEqualTo("0");
    browser.press("Undo");
    browser.sees("h1", "Undoing");
    assertThat(node.admin.get("/api/v1/links?q=many&total=true").text("total")).isEqualTo("70");
    browser.press("All changes");
    browser.sees(".links", "Undoing a change of destination", "70 links");
    browser.audit("edits");
  }

  @Test
  @Order(15)
  void mergesTwoTags() throws IOException {
    node.admin.shorten("{'url':'example.com/tagged','tags':['post']}");
    node.admin.shorten("{'url':'example.com/tagged','tags':['letters']}");
    open("/app/tags");
    browser.find("[aria-label='Change post']").click();
    browser.fill("name", "letters");
    browser.audit("tags");
    browser.press("Rename");
    browser.sees("#report", "Tags: post → letters");
    open("/app/links?tag=%23Letters");
    browser.sees("#total", "2 links");
  }

  @Test
  @Order(16)
  void goesBackToAnEarlierVersionAndDuplicatesALink() throws IOException {
    String start = "https://example.com/" + "a-long-path/".repeat(40);
    node.admin.shorten(
        "{'url':'"
            + start
            + "first?utm_campaign=autumn','alias':'versions','expiresAt':'2090-01-01T00:00Z','rules':[{'when':{'system':['ios']},'url':'a.example'}]}");
    node.admin.patch(
        "/api/v1/links/versions",
        "{'url':'" + start + "second?utm_campaign=autumn','expiresAt':'2020-01-01T00:00Z'}");
    open("/app/links/versions");
    browser.sees("main", "expiry is in the past");
    browser.sees("ins", "second");
    browser.sees(".history", "2090", "5:45");
    browser.audit("link-history");
    browser.press("Go back to this version");
    browser.driver.switchTo().alert().accept();
    browser.sees(".notice", "That version is back");
    assertThat(link("versions").body()).contains("first", "2090-01-01T00:00:00Z");

    browser.press("Duplicate this link");
    browser.find("#utm_campaign-values [value=autumn]");
    browser.audit("shorten-copy");
    browser.fill("alias", "versions" + Keys.ENTER);
    browser.sees("#alias-error", "taken");
    browser.fill("alias", "copied" + Keys.ENTER);
    browser.sees("#short", "/copied");
    for (String field : List.of("url", "expiresAt", "rules")) {
      assertThat(link("copied").json().get(field)).isEqualTo(link("versions").json().get(field));
    }
    browser.driver.navigate().refresh();
    browser.sees("#short", "/copied");
    browser.driver.navigate().back();
    browser.sees("h1", "Shorten a link");
  }
}
