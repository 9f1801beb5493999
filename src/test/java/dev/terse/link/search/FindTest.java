package dev.terse.link.search;

import static dev.terse.testing.Cell.word;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class FindTest {
  private final Client editor = Cell.one.as("editor", word());

  private List<String> find(String query) {
    return editor.get("/api/v1/links?" + query).expect(200).each("code");
  }

  @Test
  void findsAnyPartOfCodeTitleOrDestinationInAnyOrder() {
    String menu =
        editor.shorten(
            "{'url':'food.example/Menü/100%25_off','title':'ÉTÉ Specials','alias':'Größe"
                + word()
                + "'}");
    String other =
        editor.shorten(
            "{'url':'food.example/" + "x".repeat(990) + "/near/" + "x".repeat(50) + "/far'}");
    for (String words : List.of("pecial OOD.ex", "été", "MENÜ", "GRÖSS", "%_", "Men%C3%BC")) {
      assertThat(find("q=" + URLEncoder.encode(words, UTF_8))).as(words).containsExactly(menu);
    }
    assertThat(find("q=food")).containsExactly(other, menu);
    assertThat(find("q=near+" + other.substring(1, 6))).containsExactly(other);
    for (String words : List.of("/far", "food missing", "f_od", "\\", "' or 1=1")) {
      assertThat(find("q=" + URLEncoder.encode(words, UTF_8))).as(words).isEmpty();
    }
  }

  @Test
  void newEntriesAreMergedIntoTheSearchIndexInTheBackground() {
    Cell.database.sql.execute("create extension if not exists pgstattuple");
    String code = editor.shorten("{'url':'merged.example/spring'}");
    String pending = "select pending_tuples from pgstatginindex('link_search')";
    await().until(() -> Cell.database.number(pending) == 0);
    assertThat(find("q=merged")).containsExactly(code);
  }

  @Test
  void pagesThroughEveryLinkOnceInEitherOrder() {
    List<String> codes =
        IntStream.range(0, 7)
            .mapToObj(n -> editor.shorten("{'url':'" + Cell.url() + "'}"))
            .toList();
    Stream.of(1, 1, 1, 4, 4, 2, 2).forEach(n -> Cell.browser.get("/" + codes.get(n)).expect(302));
    await().until(() -> editor.get("/api/v1/stats").json().get("clicks").asInt() == 7);
    assertThat(allPages("newest"))
        .isEqualTo(Stream.of(6, 5, 4, 3, 2, 1, 0).map(codes::get).toList());
    assertThat(allPages("clicks"))
        .isEqualTo(Stream.of(1, 4, 2, 6, 5, 3, 0).map(codes::get).toList());
  }

  private List<String> allPages(String sort) {
    List<String> codes = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      Reply page =
          editor.get("/api/v1/links?limit=2&sort=" + sort + "&cursor=" + cursor).expect(200);
      codes.addAll(page.each("code"));
      cursor = page.json().get("nextCursor").stringValue(null);
    }
    return codes;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "limit=0",
        "limit=x",
        "sort=oldest",
        "cursor=x",
        "q=a%00",
        "tag=a%00",
        "domain=nope.example",
        "deleted=perhaps"
      })
  void namesABadParameter(String query) {
    assertThat(editor.get("/api/v1/links?" + query).expect(400).text("field"))
        .isEqualTo(query.split("=", 2)[0]);
  }

  @Test
  void tagsAreSharedListedRenamedAndDeleted() {
    String theirs = Cell.link("'tags':['new/tag']");
    Parallel.run(20, n -> editor.shorten("{'url':'a.example','tags':['new/tag','kept']}"));
    assertThat(editor.get("/api/v1/tags").each("links")).containsExactly("20", "20");
    editor.patch("/api/v1/tags?tag=new/tag", "{'name':'kept'}").expect(200);
    assertThat(editor.get("/api/v1/tags").body())
        .isEqualTo("{\"items\":[{\"name\":\"kept\",\"links\":20}]}");
    List<String> tagged = find("tag=kept");
    assertThat(tagged).hasSize(20);
    editor.delete("/api/v1/tags?tag=kept").expect(204);
    assertThat(find("tag=kept")).isEmpty();
    assertThat(editor.get("/api/v1/links/" + tagged.get(0) + "/history").each("action"))
        .containsExactly("edited", "edited", "created");
    assertThat(Cell.admin.get("/api/v1/links?tag=new/tag").each("code")).containsExactly(theirs);
  }

  @Test
  void everyWayOfFindingIsServedByAnIndex() {
    Database database = new Database();
    // Its sessions report what they read when they end.
    try (Node node = new Node(database)) {
      node.admin.post("/api/v1/domains", "{'host':'rare.example'}").expect(201);
      database.sql.execute(
          """
          insert into link (id, created_at, domain_id, redirect_status, forward_query, disabled, deleted, code, url, owner, created_by, tags)
          select n, now() - n * interval '1 second', case when n > 29990 then 2 else 1 end, 302, false, false, false, 'c' || n,
            'https://a.example/' || md5(n::text), case when n > 29990 then 'rare' else 'usual' end, '', array['t' || n / 10]
          from generate_series(1, 30000) n;
          insert into link_total select n, n, 0 from generate_series(1, 30000, 3) n;
          select gin_clean_pending_list('link_search'), gin_clean_pending_list('link_tags');
          analyze
          """);
      String word = database.sql.queryForObject("select substr(md5('29000'), 3, 12)", String.class);
      for (String query :
          List.of(
              "",
              "cursor=" + node.admin.get("/api/v1/links").text("nextCursor"),
              "sort=clicks",
              "q=" + word,
              "tag=t2900",
              "domain=rare.example")) {
        assertThat(node.admin.get("/api/v1/links?" + query).each("code")).as(query).isNotEmpty();
      }
      assertThat(node.as("editor", "rare").get("/api/v1/links").each("code")).hasSize(10);
    }
    await()
        .until(
            () ->
                database.number(
                        "select count(*) from pg_stat_activity where datname = current_database()"
                            + " and backend_type = 'client backend'")
                    == 1);
    assertThat(
            database.number(
                "select seq_tup_read + idx_tup_fetch from pg_stat_user_tables where relname ="
                    + " 'link'"))
        .isBetween(200L, 2000L);
  }
}
