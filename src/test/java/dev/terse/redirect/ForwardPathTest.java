package dev.terse.redirect;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Importer;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class ForwardPathTest {
  private static String forwarder(String alias, String url) {
    return admin.shorten("{'url':'%s','alias':'%s','forwardPath':true}".formatted(url, alias));
  }

  private static double databaseLookUps() {
    return admin.metric("terse_cache_lookups_total", "database");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://a.example/gh               | /terse/issues    | https://a.example/gh/terse/issues
          https://a.example/gh/?a=1#top      | /x/              | https://a.example/gh/x/?a=1#top
          https://a.example/gh               | /                | https://a.example/gh
          https://a.example                  | //b.example      | https://a.example//b.example
          https://a.example/wiki             | /C++             | https://a.example/wiki/C++
          https://a.example/wiki             | /100%25/a%2Fb%3F | https://a.example/wiki/100%25/a%2Fb%3F
          https://a.example/wiki             | /caf%C3%A9.      | https://a.example/wiki/caf%C3%A9.
          https://a.example/bug/{path}/view  | /1/2             | https://a.example/bug/1/2/view
          https://a.example/bug/{path}       | ''               | https://a.example/bug/
          https://a.example/?q={path}&safe=1 | /a&safe=0/b+c    | https://a.example/?q=a%26safe%3D0%2Fb%2Bc&safe=1
          https://a.example/{path}#/{path}   | /a/b             | https://a.example/a/b#/a/b
          https://a.example/#/s?q={path}     | /a+b&c=d/e       | https://a.example/#/s?q=a%2Bb%26c%3Dd%2Fe
          https://a.example/?a=1#q={path}    | /a&b=c           | https://a.example/?a=1#q=a%26b%3Dc
          https://a.example/?a=1#/{path}?b=2 | /a/b             | https://a.example/?a=1#/a/b?b=2
          https://a.example/?q={path}        | /100%25          | https://a.example/?q=100%25
          https://a.example/?q={path}        | /CORP%5Cuser     | https://a.example/?q=CORP%5Cuser
          https://a.example/?q={path}        | /cd%20x%5C..%5Cy | https://a.example/?q=cd%20x%5C..%5Cy
          https://a.example/users            | /CORP%5Cuser     | https://a.example/users/CORP%5Cuser
          https://a.example/#/a{/path}       | ''               | https://a.example/#/a
          https://a.example/#/a{/path}       | /b/c             | https://a.example/#/a/b/c
          https://a.example/?q=a{/path}      | /b&c             | https://a.example/?q=a/b%26c
          myapp:{/path}                      | //host           | myapp:/%2Fhost
          mailto:{path}@a.example            | /x@b.example,y   | mailto:x%40b.example%2Cy@a.example
          myapp://                           | /host            | myapp:///host
          myapp:/{path}                      | //host           | myapp:/%2Fhost
          """)
  void putsTheRestInItsPlace(String url, String rest, String expected) {
    String code = forwarder(word(), url);
    // The first visit asks PostgreSQL, and the second is answered from memory.
    for (int visit = 0; visit < 2; visit++) {
      assertThat(browser.get("/" + code + rest).expect(302).location()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/../x",
        "/a/../../x",
        "/%2e%2e/x",
        "/.%2E/x",
        "/a%2F..%2F..%2Fx",
        "/..%5Cx",
        "/..;/x",
        "/a/%0d%0aSet-Cookie:a"
      })
  void neverClimbsAboveTheDestination(String rest) throws IOException {
    String code = forwarder(word(), "https://a.example/public");
    for (int visit = 0; visit < 2; visit++) {
      assertThat(browser.rawGet("/" + code + rest)).startsWith("HTTP/1.1 400");
      browser.get("/" + code).expect(302);
    }
  }

  @ParameterizedTest
  @CsvSource({"/a/.{path}./b, ''", "/a/..{path}, //b", "/a/.%2{path}/b, /e", "/a/%2e{path}%2E, ''"})
  void theTextAroundAPlaceholderCannotHelpToClimb(String path, String rest) {
    String code = forwarder(word(), "https://a.example" + path);
    assertThat(browser.get("/" + code + rest).expect(400).body()).contains("a segment");
    browser.get("/" + code + "/x").expect(302);
  }

  @Test
  void aBackslashIsEscapedInADestinationAndRefusedInTheApi() throws IOException {
    String code = forwarder(word(), "https://a.example/{path}?q={path}");
    assertThat(browser.rawGet("/" + code + "/\\b.example"))
        .contains("Location: https://a.example/%5Cb.example?q=%5Cb.example\r\n");
    for (String start : List.of("/api/v1/links/", "/app/assets/", "/actuator/", "/.well-known/")) {
      admin.get(start + "a%5Cb").expect(400);
    }
  }

  @Test
  void refusesWhatCouldChangeTheHostOrLoopOrGrowWithoutBound() {
    for (String url :
        List.of(
            "https://{path}.example.com",
            "https://{path}@example.com",
            admin.base() + "/",
            admin.base() + "/app/.{path}./loop",
            admin.base() + "/api/%2e{path}./loop")) {
      assertThat(
              admin
                  .post("/shorten", "{'url':'" + url + "','forwardPath':true}")
                  .expect(400)
                  .text("field"))
          .isEqualTo("forwardPath");
    }
    admin.post("/shorten", "{'url':'" + admin.base() + "/a/b'}").expect(400);
    String code = forwarder(word(), "https://a.example/?" + "{path}".repeat(5000));
    assertThat(browser.get("/" + code + "/" + "x".repeat(7000)).expect(400).body())
        .contains("65,536");
  }

  @Test
  void anExactCodeWinsAndThenTheLongestForwarder() {
    String top = forwarder(word(), "https://a.example/top");
    forwarder(top + "/api", "https://a.example/api");
    admin.shorten("{'url':'https://a.example/exact','alias':'" + top + "/setup'}");
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put("/other", "/top/other");
    expected.put("/SETUP.", "/exact");
    expected.put("/setup/more", "/top/setup/more");
    expected.put("/API/v1", "/api/v1");
    expected.put("/apiary", "/top/apiary");
    for (int visit = 0; visit < 2; visit++) {
      expected.forEach(
          (path, end) ->
              assertThat(browser.get("/" + top + path).location())
                  .isEqualTo("https://a.example" + end));
    }
    browser.get("/" + top + ".").expect(302);
    browser.get("/" + top + "./x").expect(404);
  }

  @Test
  void endlessPathsAreAnsweredFromMemory() {
    String top = forwarder(word(), "https://a.example/top");
    forwarder(top + "/api", "https://a.example/api");
    admin.shorten("{'url':'https://a.example/exact','alias':'" + top + "/setup'}");
    List<String> starts = List.of("/" + top + "/", "/" + top + "/api/", "/" + top + "/setup/");
    starts.forEach(start -> browser.get(start + "first").expect(302));
    double before = databaseLookUps();
    IntStream.range(0, 150).forEach(n -> browser.get(starts.get(n % 3) + n).expect(302));
    assertThat(databaseLookUps()).isEqualTo(before);
  }

  @Test
  void aNewCodeAndAnEditReachForwardedPathsOnEveryNode() {
    String top = forwarder(word(), "https://a.example/top");
    String other = Cell.link("");
    Map<String, Runnable> changes = new LinkedHashMap<>();
    changes.put(
        "/made",
        () -> admin.shorten("{'url':'https://a.example/made','alias':'" + top + "/made'}"));
    changes.put(
        "/made/x",
        () -> admin.patch("/api/v1/links/" + top + "%2Fmade", "{'forwardPath':true}").expect(200));
    changes.put(
        "/added",
        () ->
            admin
                .patch(
                    "/api/v1/links/" + other,
                    "{'url':'https://a.example/added','alias':'" + top + "/added'}")
                .expect(200));
    changes.put(
        "/imported",
        () ->
            new Importer(admin)
                .run(
                    "url,code,ignoreCase\nhttps://a.example/imported," + top + "/imported,false",
                    ""));
    changes.put(
        "/edited",
        () -> admin.patch("/api/v1/links/" + top, "{'url':'https://a.example'}").expect(200));
    changes.forEach(
        (path, change) -> {
          for (Node node : List.of(Cell.one, Cell.two)) {
            assertThat(node.keyless.get("/" + top + path).location())
                .isEqualTo("https://a.example/top" + path);
          }
          change.run();
          assertThat(Cell.one.keyless.get("/" + top + path).location())
              .isEqualTo("https://a.example" + path);
          Cell.withinTwoSeconds(
              () ->
                  assertThat(Cell.two.keyless.get("/" + top + path).location())
                      .isEqualTo("https://a.example" + path));
        });
    admin.patch("/api/v1/links/" + top, "{'forwardPath':false}").expect(200);
    browser.get("/" + top + "/edited").expect(404);
    admin.patch("/api/v1/links/" + top, "{'forwardPath':true}").expect(200);
    browser.get("/" + top + "/edited").expect(302);
  }

  @Test
  void aFormKeepsThePathAndABadPathSpendsNoVisit() throws IOException {
    String code =
        admin.shorten(
            "{'url':'https://a.example/in','forwardPath':true,'forwardQuery':true,'maxVisits':1,'confirm':true}");
    assertThat(browser.get("/" + code + "/a%20b?x=1").expect(200).body())
        .contains("action=\"/" + code + "/a%20b?x=1\"");
    browser.form("/" + code + "/a%2F..%2Fb", "").expect(400);
    assertThat(browser.form("/" + code + "/a%20b?x=1", "").expect(303).location())
        .isEqualTo("https://a.example/in/a%20b?x=1");
    browser.get("/" + code + "/c").expect(410);
  }
}
