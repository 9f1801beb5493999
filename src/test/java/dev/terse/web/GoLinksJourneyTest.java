package dev.terse.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Database;
import dev.terse.testing.IdProvider;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Setting up domains and using go-links with single sign-on, in a real browser. */
@Slow
class GoLinksJourneyTest {
  @Test
  void anAdminSetsUpDomainsAndStaffUseGoLinks() throws IOException {
    try (IdProvider provider = new IdProvider(false);
        Node node = new Node(new Database(), provider.settings());
        Browser browser =
            new Browser(
                "--no-proxy-server", "--host-resolver-rules=MAP go 127.0.0.1:" + node.port)) {
      setUpDomains(node, browser);
      // The destination is this node under another name, so the browser stays on loopback.
      String wiki = "http://wiki.localhost:" + node.port + "/none";
      browser.driver.get("http://go/wiki");
      browser.sees("h1", "There is no go/wiki yet");
      browser.leave(() -> browser.fill("url", wiki + Keys.ENTER));
      browser.sees("#short", "go/wiki");
      browser.driver.get("http://go/wikki");
      browser.sees(".go-links", "go/wiki");
      browser.audit("go-miss");
      browser.press("All go-links");
      browser.fill("q", "nothing");
      browser.sees("#results", "no links");
      browser.driver.get("http://go/");
      browser.audit("go-directory");

      browser.driver.manage().deleteAllCookies();
      Map<String, Object> claims = Map.of("email", "member@example.com", "email_verified", true);
      provider.recognise("member", claims);
      browser.driver.get("http://go/wiki/a?b=c");
      assertThat(browser.driver.getCurrentUrl()).isEqualTo(wiki + "/a?b=c");

      node.admin
          .patch(
              "/api/v1/people/" + node.admin.get("/api/v1/people").each("id").get(0),
              "{'disabled':true}")
          .expect(200);
      provider.recognise("member", claims);
      browser.driver.get("http://go/wiki/a?b=c");
      browser.sees("[role=alert]", "disabled your account");
    }
  }

  private static void setUpDomains(Node node, Browser browser) throws IOException {
    browser.driver.get(node.keyless.base() + "/app/admin/domains");
    browser.leave(() -> browser.fill("key", Node.ADMIN_KEY + Keys.ENTER));
    browser.press("Add a domain");
    browser.fill("host", "go");
    browser.find("label:has([value=staff])").click();
    browser.leave(() -> browser.press("Add domain"));
    browser.sees(".page-head", "Staff only");

    node.admin.post("/api/v1/domains", "{'host':'sms.example'}").expect(201);
    node.admin
        .post("/api/v1/keys", "{'name':'Text messages','owner':'backend','role':'creator'}")
        .expect(201);
    browser.driver.get(node.keyless.base() + "/app/admin/domains?edit=sms.example");
    browser.leave(() -> browser.find("[href$='purpose=private']").click());
    browser.fill("owners", "text messages\n\nnobody");
    browser.fill("name", "Example Shop");
    browser.leave(() -> browser.press("Save"));
    browser.sees(".listed-owners .notice", "Nobody has the owner name “nobody”.");
    assertThat(node.admin.get("/api/v1/domains/sms.example").body())
        .contains("[\"backend\",\"nobody\"]", "\"private\":true", "Example Shop");
    browser.audit("domain-private");

    browser.driver.get(node.keyless.base() + "/app/new");
    browser.choose("#domain", "go");
    browser.holds("panel.forwardPath.checked && panel.forwardQuery.checked");
    browser.choose("#domain", "");
    browser.holds("!panel.forwardPath.checked && !panel.forwardQuery.checked");
  }
}
