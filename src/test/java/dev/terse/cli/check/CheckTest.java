package dev.terse.cli.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.cli.client.Api;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Terminal;
import dev.terse.testing.WebSite;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Other tests leave links to real hosts on the shared nodes. So every check here runs with the key
 * of a new owner, and filters by that owner too, whose links lead only to this test's server.
 */
class CheckTest {
  private final WebSite site = new WebSite();
  private final String owner = Cell.word();
  private final String key = key(owner, "editor");
  private final Client editor = Cell.one.keyless.withKey(key);

  @AfterEach
  void close() {
    site.close();
  }

  private static String key(String name, String role) {
    return Cell.admin
        .post("/api/v1/keys", "{'name':'" + name + "','role':'" + role + "'}")
        .text("key");
  }

  private String link(String url, String fields) {
    return editor.shorten("{'url':'" + url + "'" + (fields.isEmpty() ? "" : ",") + fields + "}");
  }

  private Terminal run(boolean onTerminal, String withKey, String flags) {
    String line = "check --owner " + owner + " " + flags;
    return Terminal.run(
        onTerminal,
        Terminal.against(Cell.admin, withKey),
        "",
        (Object[]) line.strip().split(" ", -1));
  }

  private Terminal check(String flags) {
    return run(false, key, "--pause 0 --allow 127.0.0.1/32 " + flags);
  }

  /** The given fields of each line that --json printed. */
  private static List<String> fields(Terminal done, String... names) {
    return done.out()
        .lines()
        .map(Api.JSON::readTree)
        .map(line -> Stream.of(names).map(name -> line.path(name).asString("-")).toList())
        .map(values -> String.join(" ", values))
        .toList();
  }

  private List<String> tags(String code) {
    return editor
        .get("/api/v1/links/" + Api.segment(code))
        .json()
        .path("tags")
        .valueStream()
        .map(tag -> tag.asString())
        .toList();
  }

  @Test
  void reportsWhatIsBrokenOrMovedAndChangesNothing() {
    link(site.page("/fine", 200), "");
    String moved = link(site.page("/old", 301, "Location", "/fine"), "");
    String broken = link(site.url("/missing"), "");
    String base = Cell.admin.base() + "/";
    String brokenLine =
        String.join(
            "\t", "broken", base + broken, "url", site.url("/missing"), "The site answered 404.");

    Terminal done = check("").expect(1);
    assertThat(done.out().lines())
        .containsExactly(
            brokenLine,
            String.join("\t", "moved", base + moved, "url", site.url("/old"), site.url("/fine")));
    assertThat(done.err().lines())
        .containsExactly(
            "Links checked: 3. Destinations: 1 ok, 1 moved, 1 broken, 0 unsure, 0 skipped.");
    assertThat(site.asked()).noneMatch(asked -> asked.headers().containsKey("Authorization"));
    assertThat(tags(broken)).isEmpty();
    assertThat(check("--quiet").expect(1).out().lines()).containsExactly(brokenLine);
    assertThat(check("--quiet --search " + moved)).isEqualTo(new Terminal(0, "", ""));
  }

  @Test
  void visitsEveryDestinationOfALink() {
    link(
        site.page("/fine", 200),
        ("'rules':[{'when':{'system':['ios']},'url':'myapp://open'},"
                + "{'when':{'system':['linux']},'url':'%1$s/rule'}],'expiredUrl':'%1$s/late',"
                + "'split':[{'url':'%1$s/fine','weight':1},{'url':'%2$s','weight':1}]")
            .formatted(site.url(""), site.page("/private", 403)));
    assertThat(fields(check("--json").expect(1), "field", "result", "reason"))
        .containsExactly(
            "rule 1 skipped not-web",
            "rule 2 broken not-found",
            "split 2 unsure denied",
            "expiredUrl broken not-found");
  }

  @Test
  void aTemplateThatFailsOnlyWithoutAPathIsNotBroken() {
    link(site.url("/issues/{path}?of={path}"), "'forwardPath':true");
    assertThat(fields(check("--json").expect(0), "reason")).containsExactly("needs-path");
    assertThat(site.targets()).containsExactly("/issues/?of=");
  }

  @Test
  void anAddressThatIsNotPublicIsVisitedOnlyIfAllowed() {
    link(site.url("/missing"), "");
    for (String flags : List.of("--json", "--json --allow 127.0.0.2/32")) {
      assertThat(fields(run(false, key, flags).expect(0), "reason")).containsExactly("not-public");
    }
    assertThat(site.asked()).isEmpty();
  }

  @Test
  void aViewerNeitherSeesAProtectedDestinationNorTags() {
    String broken = link(site.url("/missing"), "");
    link(site.url("/secret"), "'maxVisits':5");
    Terminal done =
        run(false, key(Cell.word(), "viewer"), "--allow 127.0.0.1 --json --tag-broken").expect(1);
    assertThat(fields(done, "reason", "url"))
        .containsExactly("hidden -", "not-found " + site.url("/missing"));
    assertThat(done.err()).contains("Tagging failed");
    assertThat(site.targets()).containsExactly("/missing");
    assertThat(tags(broken)).isEmpty();
  }

  @Test
  void aLinkToABlockedHostIsNotVisited() {
    ListedLink link = new ListedLink(Api.fields("url", site.url("/"), "state", "blocked"));
    assertThat(link.urlsToVisit()).isEmpty();
    assertThat(link.findings(Map.of()))
        .extracting(finding -> finding.verdict().reason())
        .containsExactly(Verdict.Reason.BLOCKED_HOST);
  }

  @Test
  void taggingKeepsWhatWasEditedDuringTheCheck() {
    String retagged = link(site.url("/missing"), "'tags':['old'],'alias':'" + owner + "/a'");
    String repaired = link(site.url("/missing?b"), "");
    String unsure = link(site.page("/error", 500), "");
    site.page(
        "/missing",
        exchange -> {
          editor
              .patch("/api/v1/links/" + Api.segment(retagged), "{'tags':['old','new']}")
              .expect(200);
          editor
              .patch("/api/v1/links/" + repaired, "{'url':'" + site.url("/error") + "'}")
              .expect(200);
          WebSite.answer(404).handle(exchange);
        });

    assertThat(check("--tag-broken").expect(1).err()).contains("Links newly tagged: 1.");
    assertThat(tags(retagged)).containsExactlyInAnyOrder("old", "new", "broken");
    assertThat(tags(repaired)).isEmpty();
    assertThat(tags(unsure)).isEmpty();
    assertThat(check("--tag-broken").expect(1).err()).contains("Links newly tagged: 0.");
  }

  @Test
  void goesThroughEveryPageAndShowsItsProgress() {
    String url = site.page("/fine", 200);
    String items =
        IntStream.range(0, 251)
            .mapToObj(n -> "{'url':'" + url + "#" + n + "'}")
            .collect(joining(",", "[", "]"));
    editor.post("/shorten/bulk", items).expect(200);

    assertThat(run(true, key, "--allow 127.0.0.1").expect(0).err())
        .contains("] 250 of 250 destinations\n", "250 of 251 links are checked.", " 251 ok,");
    assertThat(site.asked()).hasSize(1);
  }

  @Test
  void oneCellsFailureDoesNotStopTheOthers() {
    link(site.url("/missing"), "");
    try (WebSite notTerse = new WebSite()) {
      Terminal done = check("--cells " + notTerse.url("") + "," + Cell.admin.base()).expect(3);
      assertThat(done.out()).startsWith("broken\t");
      assertThat(done.err()).startsWith(notTerse.url(": "));
    }
  }

  @Test
  void aCheckInWhichNoSiteAnswersIsNotASuccess() {
    link(site.page("/", exchange -> exchange.close()), "");
    assertThat(check("").expect(3).err()).contains("may be offline");
  }

  @Test
  void aWrongFlagIsNamed() {
    for (String flag :
        List.of("--allow=localhost", "--allow=127.0.0.1/99", "--pause=-1", "--timeout=NaN")) {
      assertThat(run(false, key, flag).expect(2).err()).startsWith(flag.split("=", 2)[0]);
    }
  }
}
