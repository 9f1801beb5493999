package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Client;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import dev.terse.testing.Workbooks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The admin's pages, importing, and the API's documentation. */
@Slow
class AdminJourneyTest extends Journey {
  @BeforeAll
  void signIn() {
    signIn(Node.ADMIN_KEY);
  }

  @Test
  @Order(1)
  void makesAndRevokesAKey() throws IOException {
    open("/app/admin");
    browser.sees("#concerns", "No backup has been made yet");
    browser.sees("main", "PostgreSQL", "Not used");
    browser.audit("status");
    openTab("Keys");
    browser.press("New key");
    browser.fill("name", "newsletter");
    browser.audit("new-key");
    browser.doubleClick("#key .primary");
    Client editor = node.keyless.withKey(browser.find("#issued").getText());
    editor.get("/api/v1/links").expect(200);
    browser.driver.executeScript("issued.textContent = 'terse_key'");
    browser.audit("keys");
    browser.driver.navigate().refresh();
    assertThat(browser.find("main").getText())
        .containsOnlyOnce("Owner newsletter")
        .contains("last used")
        .doesNotContain("Copy this key");
    browser.pressAndConfirm("Revoke newsletter");
    browser.sees(".toast", "revoked");
    editor.get("/api/v1/links").expect(401);
  }

  @Test
  @Order(2)
  void setsUpADomain() throws IOException {
    openTab("Domains");
    browser.press("Add a domain");
    browser.fill("host", "bücher.example" + Keys.ENTER);
    browser.sees("h1", "bücher.example");
    browser.pressAndConfirm("Remove");
    browser.sees(".toast", "Removed");
    browser.press("Add a domain");
    browser.fill("host", "go.example" + Keys.ENTER);
    browser.sees("h1", "go.example");
    browser.leave(() -> browser.fill("rootUrl", "example.com" + Keys.ENTER));
    browser.press("Domains");
    browser.sees(".entries", "Root: https://example.com/");
    browser.audit("domains");

    browser.press("go.example");
    browser.find("#logo-file").sendKeys(Path.of("docs/screenshot.png").toAbsolutePath().toString());
    browser.sees("#logo", "Remove the logo");
    browser.press("/.well-known/apple-app-site-association");
    browser.find("details textarea").sendKeys("{\"applinks\": {}");
    browser.press("Save the file apple-app-site-association");
    browser.sees("details .error", "not valid JSON");
    browser.audit("domain");
    browser.find("details textarea").sendKeys(Keys.END, "}");
    browser.press("Save the file apple-app-site-association");
    browser.sees("main summary", "Served");
    assertThat(
            node.keyless
                .with("Host", "go.example")
                .get("/.well-known/apple-app-site-association")
                .body())
        .isEqualTo("{\"applinks\": {}}");
  }

  @Test
  @Order(3)
  void theListAndTheFormRememberTheDomain() {
    open("/app/links");
    browser.press("All domains");
    browser.leave(() -> browser.press("go.example"));
    open("/app/");
    browser.sees("#domain-menu summary", "go.example");
    browser.press("New link");
    browser.fill("url", "example.com/wiki" + Keys.ENTER);
    browser.sees("#short", "go.example");
  }

  @Test
  @Order(4)
  void watchesAWebhook() throws IOException {
    open("/app/admin/webhooks");
    browser.press("Add a webhook");
    browser.fill("url", "ftp://127.0.0.1/" + Keys.ENTER);
    browser.sees("#url-error", "must start with https://");
    // This node may not reach loopback, so the trial is refused before it connects.
    browser.fill("url", "http://127.0.0.1:" + node.port + "/hook");
    browser.fill("tag", "shop, spring" + Keys.ENTER);
    browser.sees("#tag-error", "Enter one tag");
    browser.audit("new-webhook");
    browser.fill("tag", "" + Keys.ENTER);
    browser.sees("#issued", "whsec_");
    browser.leave(() -> browser.press("Send a trial"));
    browser.sees("#deliveries", "Webhook test", "Retrying", "TERSE_WEBHOOK_ALLOW");
    browser.driver.executeScript("trial.focus(); deliveries.dataset.old = true");
    browser.holds("!deliveries.dataset.old && document.activeElement == trial");
    browser.fill("tag", "#shop" + Keys.ENTER);
    browser.sees("#health", "Failing", "only the tag shop");
    browser.press("Pause");
    browser.sees("#health", "Paused");
    browser.audit("webhook");
    browser.press("Resume");
    browser.press("Retry now");
    browser.sees(".toast", "The waiting events are due now.");
    browser.press("Webhooks");
    browser.sees("#webhooks", "Failing", "no public address");
    browser.audit("webhooks");
    browser.press("Manage http://127.0.0.1:" + node.port + "/hook");
    browser.pressAndConfirm("Remove");
    browser.sees(".empty", "There are no webhooks");

    openTab("Audit");
    browser.fill("q", "7.0.0");
    browser.holds("location.search.includes('q=7.0.0')");
    browser.sees("#results", "Webhook removed 127.0.0.1");
  }

  @Test
  @Order(5)
  void blocksAHostAndLooksAtBackupsAndCapacity() throws IOException {
    String code = node.admin.shorten("{'url':'login.phishing.example/a'}");
    node.admin.shorten(
        "{'url':'a.example','rules':[{'when':{'system':['ios']},'url':'phishing.example'}]}");
    node.admin.shorten("{'url':'notphishing.example/phishing.example'}");
    open("/app/links/" + code);
    browser.press("More actions");
    browser.press("Block this host");
    browser.sees("#stopped", "would stop 1 link.");
    browser.fill("host", "phishing.example");
    browser.sees("#stopped", "would stop 2 links.");
    browser.audit("block-host");
    browser.fill("reason", "Reported by a <b>bank</b>" + Keys.ENTER);
    browser.sees(".entries", "phishing.example", "Reported by a <b>bank</b>");
    browser.audit("blocked-hosts");
    node.browser.get("/" + code).expect(410);

    openTab("Status");
    browser.press("Backups");
    browser.sees("main", "No backup has been made yet");
    browser.audit("backups");

    browser.press("Status");
    browser.press("Capacity calculator");
    assertThat(browser.value("#alphabet")).isEqualTo("base62");
    browser.sees("table", "3,521,614,606,208", "UUID v4", "5.32 × 10³⁶");
    browser.fill("alphabet", "base66");
    browser.fill("length", "5" + Keys.ENTER);
    browser.sees("table", "1,176,433,632");
    browser.fill("links", "2,000,000" + Keys.ENTER);
    browser.sees("#length-for-links", "TERSE_CODE_LENGTH to 6");
    browser.audit("capacity");
  }

  @Test
  @Order(6)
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
        "#report",
        "nothing was stored",
        "UTF-8",
        "Line 3",
        "choose “Code” for that column",
        "(a new code)");
    browser.find("#column-2 [value=alias]").click();
    browser.sees("#sample", "/moved → https://example.com/moved", "Tags: mail");
    browser.hasFocusOn("#column-2");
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

    Map<String, String> tabs =
        Map.of(
            "Plan",
            "URL\nexample.com/plan",
            "Spring",
            "Seite|Kurz\nhttps://example.com/spring|spring");
    browser
        .find("#file")
        .sendKeys(Files.write(folder.resolve("links.xlsx"), Workbooks.of(tabs)).toString());
    browser.sees("#report", "only “Plan” was read. Choose another one", "example.com/plan");
    browser.find("#tab [value='2']").click();
    browser.sees("#report", "Choose the column that holds the destinations");
    browser.hasFocusOn("#tab");
    browser.find("#column-1 [value=url]").click();
    browser.sees("#sample", "example.com/spring");
    browser.audit("import-tabs");
  }

  @Test
  @Order(7)
  void theApiCanBeBrowsedOfflineAndShowsAQrCode() {
    browser.driver.manage().logs().get("browser");
    open("/api/docs");
    browser.sees("#api", "Shorten a URL", "/api/v1/links/{code}/qr");
    // The page shows a picture that it has fetched in this way.
    String showPicture =
        """
        fetch('/api/v1/links/moved/qr', {headers: {'X-Api-Key': arguments[0]}}).then(answer => answer.blob()).then(png => {
          const picture = Object.assign(new Image(), {src: URL.createObjectURL(png)});
          picture.decode().finally(() => arguments[1](picture.naturalWidth));
        })
        """;
    assertThat(browser.driver.executeAsyncScript(showPicture, Node.ADMIN_KEY)).isEqualTo(512L);
    assertThat(browser.driver.manage().logs().get("browser").getAll()).isEmpty();
  }

  @Test
  @Order(20)
  void answersAPrivacyRequestAndTurnsOnRetention() throws IOException {
    String theirs =
        node.admin.shorten("{'url':'shop.example/?to=Ann%40example.com','title':'Invoice'}");
    String other = node.admin.shorten("{'url':'shop.example/?to=joann@example.com'}");
    node.admin.patch("/api/v1/links/" + theirs, "{'url':'shop.example/paid'}").expect(200);
    open("/app/admin/privacy");
    browser.fill("mentions", "an" + Keys.ENTER);
    browser.sees("#mentions-error", "3 to 255 characters");
    browser.audit("privacy");
    browser.fill("mentions", "ann@example.com" + Keys.ENTER);
    browser.sees("#found", "Erase 2 links", "Found in its history");
    assertThat(browser.driver.getCurrentUrl()).doesNotContain("example");
    browser.audit("privacy-found");
    browser.press("Leave out localhost:" + node.port + "/" + other);
    String search = browser.driver.getCurrentUrl();
    browser.pressAndConfirm("Erase 1 link");
    browser.sees("h1", "Erased links");
    browser.eventually(() -> link(theirs).expect(410));
    link(other).expect(200);
    browser.audit("erased");
    browser.driver.get(search);
    browser.sees("#found", "Nothing here is left to erase");

    open("/app/links?q=joann");
    select("anonymize", other);
    browser.press("Preview");
    browser.press("Look through 1 link");
    browser.pressAndConfirm("Anonymize 1 link");
    browser.eventually(() -> link(other).expect(410));

    String old = node.admin.shorten("{'url':'a.example','expiresAt':'2020-01-01T00:00:00Z'}");
    open("/app/admin/domains?edit=localhost");
    browser.fill("retentionDays", "30" + Keys.ENTER);
    browser.sees(
        "main", "1 link would be anonymized at once", "external IDs", "address for expired links");
    browser.audit("retention");
    link(old).expect(200);
    browser.press("Turn on retention");
    browser.sees(".toast", "Saved");
    browser.eventually(() -> link(old).expect(410));
  }
}
