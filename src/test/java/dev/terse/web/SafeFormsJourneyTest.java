package dev.terse.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** Back, a reload, a login that ends and an error must never change or lose what a person typed. */
@Slow
class SafeFormsJourneyTest extends Journey {
  private static final String WARNS =
      "!dispatchEvent(new Event('beforeunload', {cancelable: true}))";

  private String key;

  @BeforeEach
  void signInAsANewOwner() {
    key =
        node.admin
            .post("/api/v1/keys", "{'name':'" + Cell.word() + "','role':'editor'}")
            .text("key");
    browser.resize(1280, 800);
    signIn(key);
  }

  private String make(String more) {
    return node.keyless.withKey(key).shorten("{'url':'" + Cell.url() + "'" + more + "}");
  }

  /**
   * Chromium keeps a page whole for Back, unless it has fetched something. Then it restores its
   * fields.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void backDoesNotDisableALinkAgain(boolean hasFetched) {
    String code = make("");
    open("/app/links/" + code + "/settings");
    if (hasFetched) {
      browser.driver.executeAsyncScript(
          "fetch('/app/tags').then(page => page.text()).then(arguments[0])");
    }
    browser.find("[name=disabled]").sendKeys(" ");
    browser.leave(() -> browser.press("Save"));
    openTab("History");
    browser.leave(() -> browser.pressAndConfirm("Go back to this version"));
    // These pass the history, and the settings after and before they were saved.
    for (int page = 0; page < 3; page++) {
      browser.back();
    }
    browser.leave(() -> browser.fill("title", "Only this" + Keys.ENTER));
    assertThat(List.of(link(code).text("title"), link(code).text("state")))
        .containsExactly("Only this", "active");
  }

  @Test
  void backDoesNotGiveThePlainLinkAContinuePage() {
    open("/app/new");
    browser.fill("url", Cell.url());
    browser.press("Protect");
    browser.fill("maxVisits", "1");
    assertThat(browser.find("[name=confirm]").isSelected()).isTrue();
    browser.leave(() -> browser.press("Shorten"));
    browser.back();
    String code = Cell.word();
    browser.fill("url", Cell.url());
    browser.leave(() -> browser.fill("alias", code + Keys.ENTER));
    node.browser.get("/" + code).expect(302);
    assertThat(link(code).body()).doesNotContain("maxVisits");
  }

  /** Whether Chromium keeps a page whole depends on timing, so this sends its event by script. */
  @Test
  void aPageThatWasKeptWholeIsLoadedAgainWithoutAWarning() {
    open("/app/new");
    browser.fill("url", Cell.url());
    browser.leave(
        () ->
            browser.driver.executeScript(
                """
                addEventListener('beforeunload', event => { sessionStorage.warned = event.defaultPrevented });
                dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))
                """));
    assertThat(browser.driver.executeScript("return sessionStorage.warned")).isEqualTo("false");
    assertThat(browser.value("#url")).isEmpty();
  }

  @Test
  void backDoesNotTickTheLinksThatMovedIntoThoseRows() {
    List<String> codes = Stream.generate(() -> make("")).limit(5).toList();
    open("/app/links");
    select("delete", codes.get(4), codes.get(3));
    browser.press("Preview");
    browser.leave(() -> browser.press("Delete 2 links"));
    browser.back();
    browser.find("[value='localhost/" + codes.get(0) + "']").click();
    browser.sees("[data-selected]", "1 selected");
    browser.press("Change…");
    assertThat(browser.value("#action")).isEqualTo("tag");
  }

  @Test
  void afterBackTheTrialAndItsAnswerAgree() {
    String elsewhere = Cell.one.keyless.base() + "/robots.txt";
    open(
        "/app/links/"
            + make(",'rules':[{'when':{'system':['ios']},'url':'" + elsewhere + "'}]")
            + "/routing");
    browser.find("#system").sendKeys("iOS");
    browser.sees("#route", "Rule 1");
    browser.leave(() -> browser.find("#rules .route a").click());
    browser.back();
    browser.sees("#route", "No rule applies");
    assertThat(browser.value("#system")).isEmpty();
  }

  @Test
  void aRulesErrorIsInViewAndHasTheFocus() {
    open("/app/links/" + make("") + "/routing");
    browser.resize(360, 500);
    browser.press("Add a rule");
    browser.leave(() -> browser.fill("ruleUrl", "example.com/de" + Keys.ENTER));
    seesFocusedError(".error", "Choose at least one condition.");
    browser.fill("when.language", "de");
    browser.leave(() -> browser.fill("ruleUrl", "htps://example.com/de" + Keys.ENTER));
    seesFocusedError("#ruleUrl", "Enter a web address, such as https://example.com.");

    // A reload does not send the refused form again.
    browser.leave(() -> browser.driver.navigate().refresh());
    browser.holds("!document.querySelector('.error, :modal')");
  }

  @Test
  void anErrorInAFoldedOptionOrFarDownThePageIsInView() {
    open("/app/new");
    browser.fill("url", Cell.url());
    browser.press("Protect");
    browser.fill("maxVisits", "0");
    browser.press("Protect");
    browser.leave(() -> browser.press("Shorten"));
    seesFocusedError("#maxVisits", "Enter a whole number from 1");

    browser.fill("maxVisits", "1");
    browser.press("Dates");
    browser.find("#expiresAt").sendKeys("0101");
    browser.press("Dates");
    browser.press("Shorten");
    seesFocusedError("#expiresAt", "Fill in both the date and the time.");

    open("/app/links/" + make("") + "/settings");
    browser.fill("maxVisits", "0");
    browser.leave(() -> browser.fill("title", "t" + Keys.ENTER));
    seesFocusedError("#maxVisits", "Enter a whole number from 1");
  }

  private void seesFocusedError(String focused, String words) {
    browser.hasFocusOn(focused);
    browser.sees(".error", words);
    browser.holds(
        """
        (error => (box => document.elementFromPoint(box.x + 5, box.bottom - 5))(error.getBoundingClientRect()) == error)(document.querySelector('.error'))
        """);
  }

  /** Anonymous use is on here, so the server could make the link for nobody. */
  @Test
  void aPageKeepsItsFormWhenTheLoginHasEnded() throws IOException {
    String url = Cell.url();
    open("/app/new");
    browser.fill("url", url);
    browser.sees("#destination", url);
    browser.driver.manage().deleteCookieNamed("terse_login");
    browser.press("Shorten");
    browser.sees("main", "Your sign-in has ended", url);
    browser.audit("sign-in-again");
    signInInANewTab("1. Sign in, in a new tab", url);
    browser.press("2. Come back, and finish");
    assertIsMadeForTheOwner(url);
  }

  @Test
  void aDialogKeepsItsFormWhenTheLoginHasEnded() {
    String url = Cell.url();
    browser.press("New link");
    browser.fill("url", url);
    browser.sees("#destination", url);
    browser.driver.manage().deleteCookieNamed("terse_login");
    browser.press("Shorten");
    browser.sees("#dialog #failure", "Your sign-in has ended");
    signInInANewTab("Sign in, in a new tab", url);
    browser.press("Shorten");
    assertIsMadeForTheOwner(url);
  }

  private void signInInANewTab(String label, String unsavedUrl) {
    assertThat(node.admin.get("/api/v1/links?q=" + unsavedUrl).each("code")).isEmpty();
    String first = browser.driver.getWindowHandle();
    browser.press(label);
    await().until(() -> browser.driver.getWindowHandles().size() == 2);
    browser.driver.getWindowHandles().stream()
        .filter(tab -> !tab.equals(first))
        .forEach(browser.driver.switchTo()::window);
    browser.fill("key", key + Keys.ENTER);
    browser.sees(".toast", "Go back to the other tab");
    browser.driver.close();
    browser.driver.switchTo().window(first);
  }

  private void assertIsMadeForTheOwner(String url) {
    browser.sees("#panel", "Your short link");
    assertThat(node.keyless.withKey(key).get("/api/v1/links").each("url")).containsExactly(url);
  }

  @Test
  void unsavedWorkIsNotDroppedWithoutAWarning() {
    browser.press("New link");
    browser.fill("url", "example.com/draft" + Keys.ESCAPE);
    browser.sees("#confirm", "Discard what you typed?");
    browser.press("Cancel");
    assertThat(browser.value("#url")).isEqualTo("example.com/draft");
    browser.pressAndConfirm("Cancel");
    browser.holds("!document.querySelector(':modal') && !(" + WARNS + ")");

    open("/app/links/" + make(",'tags':['a, b'],'expiresAt':'2090-01-01T00:00Z'") + "/settings");
    browser.holds("!(" + WARNS + ")");
    browser.fill("url", "example.com/unsaved");
    browser.sees("#settings footer", "unsaved changes");
    browser.holds(WARNS);

    open("/app/links/" + make("") + "/routing");
    browser.press("Start a split test");
    browser.fill("variant1", "example.com/discarded");
    browser.pressAndConfirm("Cancel");
    browser.press("Start a split test");
    assertThat(browser.value("#variant1")).isEmpty();
  }

  @Test
  void aZoneThatJavaDoesNotKnowGivesStatisticsByItsOffset() {
    browser.moveTo("America/Coyhaique");
    open("/app/links");
    open("/app/overview?timeZone=America/Coyhaique");
    boolean known = ZoneId.getAvailableZoneIds().contains("America/Coyhaique");
    browser.sees("#period", known ? "America/Coyhaique" : "GMT-03:00");
    browser.moveTo("Asia/Kathmandu");
  }
}
