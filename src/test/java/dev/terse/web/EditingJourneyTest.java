package dev.terse.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Routing, history, and changes to many links. */
@Slow
class EditingJourneyTest extends Journey {
  @BeforeAll
  void signIn() {
    signIn(Node.ADMIN_KEY);
  }

  @Test
  @Order(1)
  void makesRulesAndTriesThem() throws IOException {
    node.admin.shorten("{'url':'example.com/app','alias':'get/app'}");
    open("/app/links/get%2Fapp/routing");
    browser.press("Add a rule");
    browser.find("[name='when.system.android']").click();
    browser.fill("ruleUrl", "play.example/app" + Keys.ENTER);
    browser.sees("#rules", "Visitors on Android", "play.example/app");
    browser.press("Add a rule");
    browser.find("[name='when.system.ios']").click();
    browser.fill("when.country", "de, Atlantis");
    browser.fill("ruleUrl", "apple.example/de/app" + Keys.ENTER);
    browser.sees("#rule .error", "names of countries");
    browser.audit("rule-error");
    browser.leave(() -> browser.fill("when.country", "de, Austria" + Keys.ENTER));
    browser.leave(() -> browser.press("Move rule 2 up"));
    browser.sees("#rules li", "Visitors on iOS in Germany or Austria");

    browser.sees("#route", "No rule applies");
    browser.find("#system").sendKeys("iOS");
    browser.find("#country").sendKeys("Austria");
    browser.sees("#route", "Rule 1 sends this visitor to https://apple.example/de/app");
    browser.audit("rules");
    browser.fill("language", "Germanic");
    browser.sees(".field:has(#language)", "names of languages");
    open("/get/app+");
    browser.audit("visitor-preview-of-rules");
  }

  @Test
  @Order(2)
  void enterRenamesTheLinkAndKeepsItsNewDestination() throws IOException {
    open("/app/links/get%2Fapp/settings");
    browser.fill("url", "example.com/download");
    browser.fill("alias", "app/get" + Keys.ENTER);
    browser.sees("#alias-error", "reserved");
    browser.fill("alias", "download" + Keys.ENTER);
    browser.sees("h1", "/download");
    browser.sees("#codes", "/get/app");
    assertThat(link("download").text("url")).isEqualTo("https://example.com/download");

    browser.press("Add a code");
    browser.fill("added-alias", "a b" + Keys.ENTER);
    browser.sees("#add-code", "may hold letters");
    browser.audit("add-code");
    browser.fill("added-alias", "/flyer" + Keys.ENTER);
    browser.sees("#codes", "/flyer");
    openTab("History");
    browser.sees(
        ".history",
        "Code: get/app → download",
        "Rules: none → Visitors on Android to https://play.example/app");
  }

  @Test
  @Order(3)
  void runsASplitTestAndPicksItsWinner() throws IOException {
    node.admin.shorten("{'url':'example.com/a','alias':'test'}");
    node.browser.get("/test").expect(302);
    open("/app/links/test/routing");
    browser.press("Start a split test");
    browser.fill("variant1", "htps://example.com/b" + Keys.ENTER);
    browser.sees("#variant1-error", "Enter a web address");
    browser.audit("split-error");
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

    openTab("Statistics");
    browser.sees("#charts", "Destinations");
    // The range fits these new clicks. It is the longer one if midnight has just passed.
    assertThat(browser.find("#range").getText()).isIn("Last 24 hours", "Last 7 days");
    openTab("Settings");
    browser.sees("#settings", "A split test is running");
    openTab("Routing");
    browser.sees(
        "#split li:first-child", (50 - toB) + " clicks, which is " + (100 - 2 * toB) + "%");
    browser.audit("split");
    browser.find("[name=winner][value='1']").click();
    browser.press("Make this the destination");
    browser.sees("#split", "Start a split test");
    assertThat(link("test").text("url")).isEqualTo("https://example.com/b");
  }

  @Test
  @Order(4)
  void movesAllLinksThatMatchUndoesItAndSelectsThoseThatStayed() throws IOException {
    node.admin.post(
        "/shorten/bulk",
        IntStream.range(0, 70)
            .mapToObj(n -> "{'url':'many.example/%d','alias':'n%<d'}".formatted(n))
            .toList()
            .toString());
    open("/app/links?q=many");
    browser.press("More for these links");
    browser.press("Select all");
    browser.find("[name=all]").click();
    browser.find(".more a").sendKeys(Keys.ENTER);
    browser.hasFocusOn(".links > li:nth-child(51) .name");
    browser.holds("document.querySelectorAll('[name=link]:checked').length == 70");
    select("replace");
    browser.press("Preview");
    browser.sees(".field:has(#change-from)", "Fill this in");
    browser.hasFocusOn("#change-from");
    browser.fill("change-from", "many.example");
    browser.fill("change-to", "moved.example" + Keys.ENTER);
    browser.sees(
        "#preview",
        "Change 70 links",
        "Destination: https://many.example/",
        " → https://moved.example/");
    browser.audit("links-preview");
    browser.doubleClick("#preview .primary");
    browser.sees("h1", "Replaced part of the destination");
    browser.sees("[data-figure=changed]", "70");
    assertThat(node.admin.get("/api/v1/links?q=many&total=true").text("total")).isEqualTo("0");

    IntStream.range(0, 25).forEach(n -> node.admin.patch("/api/v1/links/n" + n, "{'title':'t'}"));
    browser.press("Undo");
    browser.sees("h1", "Undo: replaced");
    browser.sees("[data-figure=rejected]", "25");
    browser.press("Select them");
    browser.audit("edit");
    select("disable");
    browser.press("Preview");
    browser.press("Disable 25 links");
    browser.sees("h1", "Disabled links");

    browser.press("Changes");
    browser.sees(".entries", "Undone", "70 links", "45 links");
    browser.audit("edits");
    browser.press("Replaced part of the destination");
    browser.sees("#undone", "was undone, apart from 25 links");
  }

  @Test
  @Order(5)
  void theOverviewOffersToMergeTwoSpellingsOfATag() throws IOException {
    node.admin.shorten("{'url':'example.com/tagged','tags':['post']}");
    node.admin.shorten("{'url':'example.com/tagged','tags':['Post']}");
    open("/app/overview?tag=post");
    browser.sees("#charts", "Some links have the tag Post");
    browser.press("Merge it into post");
    browser.sees("h1", "Replaced the tag Post with post");

    open("/app/tags");
    browser.audit("tags");
    browser.press("Change post");
    browser.fill("name", "#letters");
    browser.audit("tag");
    browser.press("Rename");
    browser.sees("#report", "Tags: post → letters");
    open("/app/links?tag=%23Letters");
    browser.sees("#total", "2");
  }

  @Test
  @Order(6)
  void goesBackToAnEarlierVersionAndDuplicatesALink() throws IOException {
    String start = "https://example.com/" + "a-long-path/".repeat(40);
    node.admin.shorten(
        "{'url':'"
            + start
            + "first?utm_campaign=autumn','alias':'versions','expiresAt':'2090-01-01T00:00Z','rules':[{'when':{'system':['ios']},'url':'a.example'}]}");
    node.admin.patch(
        "/api/v1/links/versions",
        "{'url':'" + start + "second?utm_campaign=autumn','expiresAt':'2020-01-01T00:00Z'}");
    open("/app/links/versions/history");
    browser.sees("main", "expiry is in the past");
    browser.sees("ins", "second");
    browser.sees(".history", "1 Jan 2090, 05:45");
    browser.audit("link-history");
    browser.pressAndConfirm("Go back to this version");
    browser.sees(".toast", "That version is back");
    assertThat(link("versions").body()).contains("first", "2090-01-01T00:00:00Z");

    browser.press("More actions");
    browser.press("Duplicate");
    browser.find("#utm_campaign-values [value=autumn]");
    browser.audit("shorten-copy");
    browser.leave(() -> browser.fill("alias", "versions" + Keys.ENTER));
    browser.sees("#alias-error", "taken by", "/versions");
    browser.fill("alias", "copied" + Keys.ENTER);
    browser.sees("#short", "/copied");
    for (String field : List.of("url", "expiresAt", "rules")) {
      assertThat(link("copied").json().get(field)).isEqualTo(link("versions").json().get(field));
    }
    browser.driver.navigate().refresh();
    browser.sees("#short", "/copied");
    browser.audit("made");
    browser.back();
    browser.sees("h1", "New link");
  }
}
