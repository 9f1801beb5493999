package dev.terse.click;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@Slow
class CountrySourceTest {
  private static final String WARNING = "This rule matches nobody";

  @Test
  void behindAProxyACountryRuleHasAWarningUnlessCountriesArrive() {
    try (Node node = new Node(new Database(), "terse.trusted-proxies=127.0.0.1")) {
      String code =
          node.admin.shorten(
              "{'url':'a.example','rules':[{'when':{'country':['DE']},'url':'b.example'}]}");
      Client app = Login.of(node.keyless, Node.ADMIN_KEY).client();
      node.browser.with("CF-IPCountry", "XX").get("/" + code).expect(302);
      node.bean(Clicks.class).read();
      assertThat(app.get("/app/links/" + code + "/routing").body()).contains(WARNING);

      node.browser.with("CF-IPCountry", "FR").get("/" + code).expect(302);
      await()
          .untilAsserted(
              () ->
                  assertThat(app.get("/app/links/" + code + "/routing").body())
                      .doesNotContain(WARNING));

      IntStream.range(0, 1000).forEach(n -> node.browser.get("/" + code));
      await()
          .untilAsserted(
              () ->
                  assertThat(app.get("/app/links/" + code + "/routing").body()).contains(WARNING));
    }
  }
}
