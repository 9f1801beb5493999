package dev.terse.link.search;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.link.settings.LinkState;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The filter that lists, exports, statistics and edits share. */
class FilterTest {
  private final String owner = word();
  private final Client editor = Cell.one.as("editor", owner);

  private List<String> find(String query) {
    return editor.get("/api/v1/links?" + query).expect(200).each("code");
  }

  private List<String> search(String words) {
    return find("q=" + URLEncoder.encode(words, UTF_8));
  }

  @Test
  void findsAPastedShortUrl() {
    String code = editor.shorten("{'url':'a.example','alias':'" + word() + "/Café'}");
    String added = word();
    String shortUrl =
        editor
            .post(
                "/api/v1/links/" + URLEncoder.encode(code, UTF_8) + "/codes",
                "{'alias':'" + added + "'}")
            .text("shortUrl");
    for (String pasted :
        List.of(
            shortUrl,
            " " + shortUrl + "?qr=1 ",
            shortUrl + "+",
            shortUrl.replace("http://", ""),
            editor.base() + "/" + added + ".")) {
      assertThat(search(pasted)).as(pasted).containsExactly(code);
    }
    assertThat(search("https://elsewhere.example/" + added)).isEmpty();
    assertThat(search(editor.base() + "/" + Cell.link(""))).isEmpty();
  }

  @Test
  void ignoresAccentsAlsoInLinksThatTheFirstReleaseStored() {
    String books = editor.shorten("{'url':'https://bücher.example/'}");
    String city = editor.shorten("{'url':'a.example/Caf%C3%A9','title':'İstanbul Łódź'}");
    String plain = editor.shorten("{'url':'a.example/menu','title':'Creme'}");
    Runnable found =
        () ->
            Map.of(
                    "bücher",
                    books,
                    "BUCHER",
                    books,
                    "istanbul",
                    city,
                    "İSTANBUL lodz",
                    city,
                    "cafe",
                    city,
                    "café",
                    city,
                    "crème",
                    plain)
                .forEach(
                    (words, code) -> assertThat(search(words)).as(words).containsExactly(code));
    found.run();

    Cell.database.sql.update(
        "update link set words = case when code = ? then ? end where code in (?, ?)",
        city,
        "i\u0307stanbul łódź \nhttps://a.example/café",
        city,
        books);
    await().untilAsserted(found::run);
    assertThat(editor.get("/api/v1/links/" + books + "/history").each("action"))
        .containsExactly("created");
  }

  @Test
  void eachStateFindsTheLinksThatShowIt() {
    String host = word() + ".example";
    String past = "'expiresAt':'2020-01-01T00:00Z'";
    List<String> codes =
        Stream.of(
                past,
                past,
                past + ",'expiredUrl':'https://me@www." + host + ".:8/a'",
                "'rules':[{'when':{'system':['ios']},'url':'" + host + "'}]",
                past + ",'maxVisits':1",
                "'maxVisits':1",
                "'startsAt':'2090-01-01T00:00Z'",
                "'maxVisits':2,'title':'" + host + "'",
                "'expiredUrl':'not" + host + "/" + host + "'")
            .map(fields -> editor.shorten("{'url':'a.example'," + fields + "}"))
            .toList();
    editor.delete("/api/v1/links/" + codes.get(0)).expect(204);
    editor.patch("/api/v1/links/" + codes.get(1), "{'disabled':true}").expect(200);
    Cell.browser.get("/" + codes.get(5)).expect(302);
    admin.post("/api/v1/blocked-hosts", "{'host':'" + host + "'}").expect(201);
    for (LinkState state : LinkState.values()) {
      assertThat(find("state=" + state.label()))
          .as(state.label())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              codes.stream()
                  .filter(
                      code ->
                          editor.get("/api/v1/links/" + code).text("state").equals(state.label()))
                  .toList());
    }
  }

  @Test
  void theListTheExportAndTheStatisticsTakeTheSameFilter() {
    new Importer(editor)
        .run(
            """
            url,alias,tags,created
            a.example,%1$sa,"[""a"",""b""]",2024-03-01T00:00:00Z
            a.example,%1$sb,"[""a""]",2024-03-31T23:59:00Z
            a.example,%1$sc,"[""a,b""]",2024-04-01T00:00:00Z
            """
                .formatted(owner),
            "");
    Stream.of("a", "b", "c").forEach(end -> Cell.browser.get("/" + owner + end).expect(302));
    await().until(() -> editor.get("/api/v1/stats").json().get("clicks").asInt() == 3);
    Map.of(
            "tag=a&tag=b",
            "a",
            "tag=a,b",
            "c",
            "tag=a",
            "ba",
            "createdFrom=2024-03-01&createdTo=2024-03-31",
            "ba",
            "createdFrom=2024-03-02T00:00:00%2B01:00",
            "cb",
            "q=&tag=&state=",
            "cba",
            "state=expired",
            "")
        .forEach(
            (filter, ends) -> {
              String query = "?owner=" + owner + "&" + filter;
              assertThat(admin.get("/api/v1/links" + query).each("code"))
                  .as(filter)
                  .isEqualTo(ends.chars().mapToObj(end -> owner + (char) end).toList());
              assertThat(
                      admin
                          .get("/api/v1/links" + query + "&total=true&limit=1")
                          .json()
                          .get("total")
                          .asInt())
                  .isEqualTo(ends.length());
              assertThat(admin.get("/api/v1/export" + query).body())
                  .hasLineCount(1 + ends.length());
              assertThat(admin.get("/api/v1/stats" + query).json().get("clicks").asInt())
                  .isEqualTo(ends.length());
            });
    assertThat(find("owner=admin")).isEmpty();
    editor.delete("/api/v1/links/" + owner + "a").expect(204);
    assertThat(
            Stream.of("", "deleted=false", "deleted=true")
                .map(query -> editor.get("/api/v1/stats?" + query).text("clicks")))
        .containsExactly("3", "2", "1");
    Stream.of("state=gone", "createdFrom=March")
        .forEach(
            query ->
                assertThat(editor.get("/api/v1/links?" + query).expect(400).text("field"))
                    .isEqualTo(query.split("=", 2)[0]));
  }
}
