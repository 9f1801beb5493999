package dev.terse.redirect;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A trial must say what a real visit gets. */
class RouteTrialTest {
  private static final String EXPIRED = "'expiresAt':'2020-01-01T00:00Z'";

  private static String domain(String expiredUrl) {
    String host = word() + ".example";
    admin
        .post("/api/v1/domains", "{'host':'%s','expiredUrl':'%s'}".formatted(host, expiredUrl))
        .expect(201);
    return host;
  }

  private static void assertBothGive(String host, String code, String state, String url) {
    Reply trial = admin.get("/api/v1/links/" + code + "/route?domain=" + host).expect(200);
    assertThat(trial.text("state")).isEqualTo(state);
    assertThat(trial.text("url"))
        .isEqualTo(url)
        .isEqualTo(browser.with("Host", host).get("/" + code).location());
    Client app = Login.of(Cell.one.keyless, Node.ADMIN_KEY).client();
    assertThat(app.get("/app/links/" + code + "/route?domain=" + host).expect(200).body())
        .contains(
            "the link is " + state.replace('-', ' '),
            url == null ? "sees an error page" : "goes to " + url);
  }

  @Test
  void anAddedCodeHasTheFallbackOfItsOwnDomain() {
    String first = domain("a.example/first");
    String second = domain("a.example/second");
    String code = Cell.link("'domain':'" + first + "'," + EXPIRED);
    admin
        .post(
            "/api/v1/links/" + code + "/codes?domain=" + first,
            "{'alias':'added','domain':'" + second + "'}")
        .expect(201);
    assertBothGive(first, code, "expired", "https://a.example/first");
    assertBothGive(second, "added", "expired", "https://a.example/second");
  }

  @Test
  void aBlockedHostIsNeverNamed() {
    String host = word() + ".example";
    String direct = admin.shorten("{'url':'" + host + "'}");
    String domain = domain(host + "/late");
    String expired = Cell.link("'domain':'" + domain + "'," + EXPIRED);
    admin.post("/api/v1/blocked-hosts", "{'host':'" + host + "'}").expect(201);
    assertBothGive("localhost", direct, "blocked", null);
    assertBothGive(domain, expired, "expired", null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          disabled  | {'disabled':true,'expiredUrl':'a.example'}
          expired   | {'expiresAt':'2020-01-01T00:00Z'}
          scheduled | {'startsAt':'2090-01-01T00:00Z'}
          """)
  void aLinkThatDoesNotRedirectHasNoDestination(String state, String patch) {
    String code = Cell.link("'rules':[{'when':{'system':['linux']},'url':'a.example/linux'}]");
    admin.patch("/api/v1/links/" + code, patch).expect(200);
    assertBothGive("localhost", code, state, null);
  }
}
