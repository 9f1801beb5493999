package dev.terse.link;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.browser;
import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Codes with slashes, and links with several codes. */
@Slow
class CodesTest {
  private static String api(String code) {
    return "/api/v1/links/" + URLEncoder.encode(code, UTF_8);
  }

  private static Reply shorten(Client client, String alias, String more) {
    return client.post(
        "/shorten", "{'url':'%s','alias':'%s'%s}".formatted(Cell.url(), alias, more));
  }

  private static Reply add(Client client, String code, String alias) {
    return client.post(api(code) + "/codes", "{'alias':'" + alias + "'}");
  }

  private static List<String> otherCodes(Reply link) {
    return link.json()
        .path("otherCodes")
        .valueStream()
        .map(other -> other.get("code").asString())
        .toList();
  }

  @Test
  void aCodeWithSlashesWorksInVisitsAndInTheApi() {
    String code = word() + "/2024/Report";
    Reply made = shorten(admin, code, "").expect(201);
    assertThat(made.text("shortUrl")).endsWith("/" + code);
    for (String spelling : List.of(code, code.toLowerCase(Locale.ROOT) + "/", code + ").")) {
      assertThat(Cell.two.keyless.get("/" + spelling).location()).isEqualTo(made.text("url"));
    }
    assertThat(browser.get("/" + code + "+").expect(200).body()).contains(made.text("url"));
    browser.get("/" + code + "/more").expect(404);
    assertThat(admin.get(api(code)).expect(200).text("code")).isEqualTo(code);
    admin.get(api(code) + "/qr").expect(200);
    admin.delete(api(code)).expect(204);
    browser.get("/" + code).expect(410);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/a",
        "a/",
        "a//b",
        "a/./b",
        "a/../b",
        "api/a",
        "APP/a",
        "robots.txt/a",
        "a/\u0301b",
        "a/b c",
        "a/b!",
        "a/b+"
      })
  void refusesAnAliasThatCouldNotBeVisited(String alias) {
    assertThat(shorten(admin, alias, "").expect(400).text("field")).isEqualTo("alias");
  }

  @Test
  void aDecomposedAliasIsStoredComposed() {
    String top = word();
    assertThat(shorten(admin, top + "/cafe\u0301", "").expect(201).text("code"))
        .isEqualTo(top + "/caf\u00e9");
    browser.get("/" + top + "/cafe%CC%81").expect(302);
    shorten(admin, top + "/caf\u00e9", "").expect(409);
  }

  @Test
  void aRenamedLinkKeepsItsOldCodeAndSharesEverythingWithIt() {
    String old = Cell.link("'maxVisits':3");
    String name = word();
    Reply renamed = admin.patch(api(old), "{'alias':'" + name + "','title':'Poster'}").expect(200);
    assertThat(renamed.text("code")).isEqualTo(name);
    assertThat(otherCodes(renamed)).containsExactly(old);
    assertThat(admin.get(api(old)).json()).isEqualTo(admin.get(api(name)).json());
    assertThat(admin.get("/api/v1/links?q=" + name).each("code")).containsExactly(name);
    assertThat(admin.get("/api/v1/links?q=" + old).each("code")).containsExactly(name);
    assertThat(admin.get("/api/v1/links?deleted=true&q=" + name).each("code")).isEmpty();
    assertThat(admin.get(api(name) + "/history").json().at("/items/0/changes/code"))
        .hasToString("{\"from\":\"%s\",\"to\":\"%s\"}".formatted(old, name));
    assertThat(admin.get(api(old) + "/qr").raw().body())
        .isNotEqualTo(admin.get(api(name) + "/qr").raw().body());
    Stream.of(old, name, name).forEach(code -> browser.get("/" + code).expect(302));
    Stream.of(old, name).forEach(code -> browser.get("/" + code).expect(410));
    await()
        .untilAsserted(
            () ->
                assertThat(admin.get(api(old) + "/stats").json().get("codes"))
                    .hasToString(
                        "[{\"name\":\"%s\",\"clicks\":2},{\"name\":\"%s\",\"clicks\":1}]"
                            .formatted(name, old)));
  }

  @Test
  void renamingToAnOwnCodeOrToAnotherLetterCaseAddsNoCode() {
    String first = word();
    String second = word();
    shorten(admin, first, "").expect(201);
    admin.patch(api(first), "{'alias':'" + second + "'}").expect(200);
    Reply back =
        admin.patch(api(second), "{'alias':'" + first.toUpperCase(Locale.ROOT) + "'}").expect(200);
    assertThat(back.text("code")).isEqualTo(first.toUpperCase(Locale.ROOT));
    assertThat(otherCodes(back)).containsExactly(second);
    add(admin, first, second).expect(409);
  }

  @Test
  void aRefusedRenameChangesNothing() {
    String taken = Cell.link("'alias':'" + word() + "'");
    String code = Cell.link("");
    String free = word();
    assertThat(
            admin
                .patch(api(code), "{'alias':'" + taken.toUpperCase(Locale.ROOT) + "','title':'t'}")
                .expect(409)
                .text("type"))
        .endsWith("alias-taken");
    admin.patch(api(code), "{'alias':'" + free + "','maxVisits':0}").expect(400);
    admin.patch(api(code), "{'alias':null}").expect(400);
    assertThat(admin.get(api(code) + "/history").each("action")).containsExactly("created");
    shorten(admin, free, "").expect(201);
  }

  @Test
  void aLinkHasTwentyCodesAtMostAndNoneIsEverFreed() {
    String code = Cell.link("");
    String top = word();
    assertThat(
            Parallel.statuses(
                Parallel.run(24, n -> add(Cell.either(n).admin, code, top + "/" + n))))
        .isEqualTo(Map.of(201, 19L, 409, 5L));
    String added = otherCodes(admin.get(api(code))).get(0);
    admin.post(api(added) + "/erase", null).expect(204);
    browser.get("/" + added).expect(410);
    browser.get("/" + code).expect(410);
    shorten(admin, added, "").expect(409);
  }

  @Test
  void aCodeCanBeOnAnotherDomain() {
    String host = word() + ".example";
    admin.post("/api/v1/domains", "{'host':'" + host + "'}").expect(201);
    String code = Cell.link("");
    Reply link =
        admin.post(api(code) + "/codes", "{'alias':'flyer','domain':'" + host + "'}").expect(201);
    assertThat(link.json().at("/otherCodes/0/domain").asString()).isEqualTo(host);
    assertThat(browser.with("Host", host).get("/FLYER").location()).isEqualTo(link.text("url"));
    assertThat(admin.get(api("flyer") + "?domain=" + host).text("code")).isEqualTo(code);
    admin.delete("/api/v1/domains/" + host).expect(409);
    await()
        .untilAsserted(
            () ->
                assertThat(admin.get(api(code) + "/stats").json().at("/codes/0/name").asString(""))
                    .isEqualTo(host + "/flyer"));
  }

  @Test
  void aRaceBetweenRenamesAddedCodesAndCreationsHasOneWinner() {
    for (int round = 0; round < 5; round++) {
      String alias = word();
      List<String> links = Stream.generate(() -> Cell.link("")).limit(9).toList();
      List<Reply> replies =
          Parallel.run(
              9,
              n -> {
                Client client = Cell.either(n).admin;
                String spelling = n % 2 == 0 ? alias : alias.toUpperCase(Locale.ROOT);
                return n < 3
                    ? shorten(client, spelling, "")
                    : n < 6
                        ? add(client, links.get(n), spelling)
                        : client.patch(api(links.get(n)), "{'alias':'" + spelling + "'}");
              });
      assertThat(replies)
          .filteredOn(reply -> reply.status() != 409)
          .singleElement()
          .satisfies(
              winner ->
                  assertThat(browser.get("/" + alias).location())
                      .isEqualTo(winner.text("url"))
                      .isNotNull());
    }
  }

  @Test
  void anEditReachesEveryCodeOnEveryNode() {
    String code = Cell.link("");
    String added = word();
    add(admin, code, added).expect(201);
    Cell.two.awaitChanges(Cell.database);
    Stream.of(Cell.one, Cell.two).forEach(node -> node.keyless.get("/" + added).expect(302));
    String url = admin.patch(api(code), "{'url':'" + Cell.url() + "'}").text("url");
    assertThat(Cell.one.keyless.get("/" + added).location()).isEqualTo(url);
    Cell.withinTwoSeconds(
        () -> assertThat(Cell.two.keyless.get("/" + added).location()).isEqualTo(url));

    // A node of the first release knows only the first code, and logs only that.
    Cell.database.sql.update(
        """
        with edited as (update link set disabled = true where code = ?), clock as (update change_clock set position = position + 1 returning position)
        insert into change select position, 'LINK', ? from clock
        """,
        code,
        "1/" + code);
    Cell.withinTwoSeconds(() -> Cell.two.keyless.get("/" + added).expect(410));
  }

  @Test
  void nobodyTakesAPathUnderAnotherOwnersCode() {
    Client ann = Cell.one.as("editor", word());
    Client bob = Cell.one.as("editor", word());
    String docs = word();
    shorten(ann, docs, "").expect(201);
    String bobs = shorten(bob, word(), "").text("code");
    assertThat(
            shorten(bob, docs.toUpperCase(Locale.ROOT) + "/a/login", "").expect(409).text("detail"))
        .contains("another owner");
    add(bob, bobs, docs + "/login").expect(409);
    bob.patch(api(bobs), "{'alias':'" + docs + "/login'}").expect(409);
    for (String query : List.of("dryRun=true", "")) {
      assertThat(
              Importer.summary(
                  new Importer(bob).run("url,alias\na.example," + docs + "/login", query)))
          .isEqualTo("done 0 0 1");
    }
    shorten(ann, docs + "/setup", "").expect(201);
    shorten(admin, docs + "/login", "").expect(201);

    assertThat(ann.patch(api(docs), "{'forwardPath':true}").expect(409).text("field"))
        .isEqualTo("forwardPath");
    admin.patch(api(docs), "{'forwardPath':true}").expect(200);
    String top = word();
    shorten(bob, top + "/page", "").expect(201);
    shorten(ann, top, ",'forwardPath':true").expect(409);
    add(ann, docs, top).expect(409);
    shorten(ann, top, "").expect(201);

    // An alias matches in any letter case, so it could take the paths of a drawn code.
    String drawn = ann.shorten("{'url':'a.example','forwardPath':true,'secret':true}");
    shorten(bob, drawn.toLowerCase(Locale.ROOT) + "/login", "").expect(409);
  }

  @Test
  void aLaterPlainCodeLocksNobodyOutOfTheirPaths() {
    Client ann = Cell.one.as("editor", word());
    Client bob = Cell.one.as("editor", word());
    String team = word();
    shorten(ann, team + "/wiki", "").expect(201);
    shorten(bob, team, "").expect(201);
    shorten(ann, team + "/hr", ",'forwardPath':true").expect(201);
    shorten(bob, team + "/bob", "").expect(201);
    shorten(ann, team + "/bob/login", "").expect(409);
    admin.patch(api(team), "{'forwardPath':true}").expect(200);
    shorten(ann, team + "/more", "").expect(409);
  }

  @Test
  void anErasedLinkHoldsNoPathButADeletedOneDoes() {
    Client ann = Cell.one.as("editor", word());
    Client bob = Cell.one.as("editor", word());
    String above = word();
    String below = word();
    List<String> codes = List.of(above, below + "/page");
    for (String code : codes) {
      shorten(bob, code, ",'forwardPath':true").expect(201);
      bob.delete(api(code)).expect(204);
    }
    shorten(ann, above + "/page", "").expect(409);
    shorten(ann, below, ",'forwardPath':true").expect(409);
    codes.forEach(code -> admin.post(api(code) + "/erase", null).expect(204));
    shorten(ann, above + "/page", "").expect(201);
    shorten(ann, below, ",'forwardPath':true").expect(201);
  }

  @Test
  void nobodyStartsForwardingUnderAnotherOwnersForwarder() {
    Client bob = Cell.one.as("editor", word());
    String hr = word();
    shorten(bob, hr + "/pay", "").expect(201);
    shorten(Cell.one.as("manager", word()), hr, ",'forwardPath':true").expect(201);
    assertThat(bob.patch(api(hr + "/pay"), "{'forwardPath':true}").expect(409).text("field"))
        .isEqualTo("forwardPath");
    bob.patch(api(hr + "/pay"), "{'title':'t'}").expect(200);
    admin.patch(api(hr), "{'forwardPath':false}").expect(200);
    bob.patch(api(hr + "/pay"), "{'forwardPath':true}").expect(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc", "aBc", "ÄbÇ", "a/Bc"})
  void aCaseSensitiveCodeHoldsItsPathsInEveryLetterCase(String end) {
    Client ann = Cell.one.as("editor", word());
    Client bob = Cell.one.as("editor", word());
    String code = word() + end;
    Reply report = new Importer(ann).run("url,code,ignoreCase\na.example," + code + ",false", "");
    assertThat(Importer.summary(report)).isEqualTo("done 1 0 0");
    shorten(bob, code.toUpperCase(Locale.ROOT) + "/x", "").expect(409);
    shorten(bob, code.toLowerCase(Locale.ROOT) + "/x", "").expect(409);
    shorten(bob, code + "d/x", "").expect(201);
    shorten(ann, code.toUpperCase(Locale.ROOT) + "/x", "").expect(201);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"domian", "Domain", "DOMAIN", "domains", "doman", "omain", "domaim", "odmain"})
  void aMisspeltDomainChangesNoLink(String typo) {
    String link = api(Cell.link(""));
    String query = "?" + typo + "=b.example";
    assertThat(admin.post(link + "/erase" + query, null).expect(400).text("field")).isEqualTo(typo);
    admin.form(link + "/erase", query.substring(1)).expect(400);
    admin.post(link + "/restore" + query, null).expect(400);
    admin.patch(link + query, "{'title':'t'}").expect(400);
    admin.delete(link + query).expect(400);
    assertThat(admin.get(link + "/history" + query).each("action")).containsExactly("created");
    admin.patch(link + query + "&domain=localhost", "{'title':'t'}").expect(200);
    admin.delete(link + "?main=1&dominion=1&_=1").expect(204);
  }

  @Test
  void ofAForwarderAndAnotherOwnersCodeUnderItOnlyOneIsMade() {
    List<String> keys =
        Stream.of(word(), word())
            .map(
                name ->
                    admin
                        .post("/api/v1/keys", "{'name':'" + name + "','role':'editor'}")
                        .text("key"))
            .toList();
    Cell.two.awaitChanges(Cell.database);
    for (int round = 0; round < 12; round++) {
      String top = word();
      // On one node they may share a transaction. On two they cannot.
      int nodes = 1 + round % 2;
      List<Reply> replies =
          Parallel.run(
              2,
              n ->
                  shorten(
                      Cell.either(n % nodes).keyless.withKey(keys.get(n)),
                      n == 0 ? top : top + "/login",
                      n == 0 ? ",'forwardPath':true" : ""));
      assertThat(Parallel.statuses(replies)).isEqualTo(Map.of(201, 1L, 409, 1L));
    }
  }

  @Test
  void importedCodesKeepTheirPunctuation() throws IOException {
    String top = word();
    List<String> codes =
        List.of(top + "/2024/report", top + "!$&'()*+,;=:@x", top + "(1)", "v1.2/" + top);
    String file =
        codes.stream()
            .map(code -> "https://example.com/" + codes.indexOf(code) + "\t" + code + "\n")
            .collect(Collectors.joining("", "url\tcode\n", "a.example\t" + top + "+\n"));
    Reply report = new Importer(admin).run(file, "");
    assertThat(Importer.summary(report)).isEqualTo("done 4 0 1");
    assertThat(report.body()).contains("preview page");
    for (String code : codes) {
      assertThat(browser.rawGet("/" + code))
          .contains("Location: https://example.com/" + codes.indexOf(code));
      assertThat(admin.get(api(code)).expect(200).text("code")).isEqualTo(code);
    }
    admin.delete(api(codes.get(2)) + ";x").expect(400);
  }
}
