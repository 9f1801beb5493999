package dev.terse.web;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Login;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.web.page.Difference;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.web.util.HtmlUtils;

/** The web app's forms, without a browser. */
class FormsTest {
  private final String owner = word();
  private final String key =
      admin.post("/api/v1/keys", "{'name':'" + owner + "','role':'admin'}").text("key");
  private final Login login = Login.of(Cell.one.keyless, key);

  /** Sends one loaded form to both nodes at once, and then again. Returns the one answer. */
  private Reply sendOften(String path, String fields) {
    List<Reply> replies =
        new ArrayList<>(
            Parallel.run(
                4,
                n ->
                    new Login(login.on(Cell.either(n)), login.token())
                        .post(path, fields)
                        .expect(303)));
    replies.add(login.post(path, fields).expect(303));
    assertThat(
            replies.stream().map(reply -> reply.location() + reply.header("Set-Cookie")).distinct())
        .hasSize(1);
    return replies.get(0);
  }

  private List<String> own(String filter) {
    return admin.get("/api/v1/links?owner=" + owner + filter).each("code");
  }

  @Test
  void aFormThatIsSentAgainRepeatsNothing() {
    String result = sendOften("/app/", "url=a.example&secret=true").location();
    String code = own("").get(0);
    assertThat(own("")).hasSize(1);
    assertThat(login.client().get(result).body()).contains("Your short link");
    assertThat(Login.of(Cell.one.keyless, null).client().get(result).body()).doesNotContain(code);
    login.post("/app/", "url=b.example&secret=true").expect(303);
    assertThat(own("")).hasSize(2);

    String name = word();
    String secret =
        sendOften("/app/admin/keys", "role=viewer&name=" + name)
            .header("Set-Cookie")
            .split("[=;]", 3)[1];
    assertThat(admin.get("/api/v1/keys").each("name")).containsOnlyOnce(name);
    Cell.one.keyless.withKey(secret).get("/api/v1/links").expect(200);
    assertThat(Cell.database.dump()).doesNotContain(secret);

    sendOften(
        sendOften("/app/links?owner=" + owner, "all=true&action=tag&newTag=a,b").location()
            + "/undo",
        "");
    assertThat(admin.get("/api/v1/edits").each("by")).filteredOn(owner::equals).hasSize(2);
    sendOften("/app/links/" + code + "/codes?domain=", "alias=" + word());
    sendOften("/app/admin/domains", "host=" + name);
    // The node that did not register the domain learns of it a moment later.
    await()
        .until(
            () ->
                Stream.of(Cell.one, Cell.two)
                    .allMatch(
                        node -> node.admin.get("/api/v1/domains").each("host").contains(name)));
    sendOften("/app/admin/domains/remove", "name=" + name);
  }

  @Test
  void tagsWithCommasSurviveTheFormsAndTheFilterForgivesTyping() {
    String tag = "Mail" + word();
    String code =
        Cell.one.keyless.withKey(key).shorten("{'url':'a.example','tags':['a, b','" + tag + "']}");
    String shown = "\"a, b\", " + tag;
    assertThat(login.client().get("/app/links/" + code + "/settings").body())
        .contains(HtmlUtils.htmlEscape(shown));
    login
        .post("/app/links/" + code + "?domain=", "tags=" + URLEncoder.encode(shown + ", c", UTF_8))
        .expect(303);
    login.post("/app/links", "action=tag&newTag=d,+e&link=/" + code).expect(303);
    await()
        .untilAsserted(
            () ->
                assertThat(admin.get("/api/v1/links/" + code).json().get("tags"))
                    .hasToString("[\"a, b\",\"" + tag + "\",\"c\",\"d\",\"e\"]"));
    for (String typed : List.of("#" + tag.toUpperCase(Locale.ROOT), "a, b", "D, #e")) {
      assertThat(
              login
                  .client()
                  .get("/app/links?owner=" + owner + "&tag=" + URLEncoder.encode(typed, UTF_8))
                  .body())
          .as(typed)
          .contains(code);
    }
  }

  @Test
  void aBookmarkletsAddressSurvivesSigningIn() {
    Client stranger = Cell.one.keyless.with("X-Forwarded-For", "192.0.2.45");
    String page =
        "/app/?url=" + URLEncoder.encode("https://a.example/a..b?c=" + "d".repeat(3000), UTF_8);
    String next = stranger.get(page).expect(303).location().substring("/app/sign-in?".length());
    assertThat(Login.of(stranger, null).post("/app/sign-in", "key=" + key + "&" + next).location())
        .isEqualTo(page);
    assertThat(login.client().get(page).body())
        .contains("value=\"https://a.example/a..b?c=ddd", "href=\"javascript:");
    assertThat(
            URI.create(stranger.base() + "/api/docs/")
                .resolve(stranger.get("/api/docs/").expect(302).location())
                .getPath())
        .isEqualTo("/api/docs");
  }

  @Test
  void aDifferenceShowsThePartThatChanged() {
    String start = "https://a.example/" + "long/".repeat(200);
    Difference difference = Difference.of("url", start + "spring?a=1", start + "summer?a=1");
    assertThat(
            List.of(difference.from().changed(), difference.to().changed(), difference.to().end()))
        .containsExactly("spring", "summer", "?a=1");
    assertThat(difference.to().start()).startsWith("…").endsWith("long/").hasSizeLessThan(40);
  }
}
