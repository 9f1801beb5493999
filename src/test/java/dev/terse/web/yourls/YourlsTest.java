package dev.terse.web.yourls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.store.LateIndexes;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Importer;
import dev.terse.testing.Multipart;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Slow
class YourlsTest {
  private static final String API = "/yourls-api.php";
  private static final int RATE = 40;
  private static final AtomicInteger clients = new AtomicInteger();
  private static Database database;
  private static Node node;

  @BeforeAll
  static void start() {
    database = new Database();
    node =
        new Node(
            database,
            "terse.yourls-api=true",
            "terse.base-url=https://s.example/go",
            "terse.cells=b_",
            "terse.rate-key=" + RATE,
            "terse.rate-sign-in=" + RATE,
            "terse.trusted-proxies=127.0.0.1");
    node.admin.shorten("{'url':'example.com/taken','alias':'taken'}");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  /** A program with a key and an address of its own, and so with its own rate limits. */
  private record Program(Client http, String key) {
    static Program withKey(String key) {
      return new Program(
          node.keyless.with("X-Forwarded-For", "192.0.2." + clients.incrementAndGet()), key);
    }

    static Program as(String role) {
      String request = "{'name':'%s','role':'%s'}".formatted(Cell.word(), role);
      return withKey(node.admin.post("/api/v1/keys", request).expect(201).text("key"));
    }

    Reply get(String query) {
      return http.get(API + "?signature=" + key + "&" + query);
    }

    Reply json(String query) {
      return get("format=json&" + query);
    }

    Client api() {
      return http.withKey(key);
    }
  }

  private static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text.replace('\'', '"'));
  }

  private static String xml(Reply reply, String path) throws Exception {
    assertThat(reply.header("Content-Type")).startsWith("application/xml");
    var document =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(reply.raw().body()));
    return XPathFactory.newDefaultInstance().newXPath().evaluate(path, document);
  }

  private static String failure(Reply reply, int status) {
    assertThat(reply.expect(status).text("status")).isEqualTo("fail");
    assertThat(List.of(reply.json().path("statusCode"), reply.json().path("errorCode")))
        .containsOnly(json("'" + status + "'"));
    return reply.text("code") + " " + reply.text("message");
  }

  @Test
  void answersEachActionWithYourlssFields() {
    Program program = Program.as("editor");
    node.setTime("2030-01-31T14:05:09Z");
    Reply made = program.json("action=shorturl&url=https://example.com/a&keyword=one&title=First");
    node.setTime(null);
    assertThat(made.expect(200).json())
        .isEqualTo(
            json(
                """
                {'status':'success','code':'','message':'The link was made.','errorCode':'','statusCode':'200',
                 'url':{'keyword':'one','url':'https://example.com/a','title':'First','date':'2030-01-31 14:05:09','ip':''},
                 'title':'First','shorturl':'https://s.example/go/one'}
                """));
    assertThat(made.header("Cache-Control")).isEqualTo("no-store");
    for (String name : List.of("one", "ONE", "https://s.example/go/one", "s.example/go/one")) {
      assertThat(program.json("action=expand&shorturl=" + name).expect(200).json())
          .isEqualTo(
              json(
                  """
                  {'keyword':'one','shorturl':'https://s.example/go/one','longurl':'https://example.com/a',
                   'title':'First','message':'success','statusCode':'200'}
                  """));
    }
    assertThat(program.json("action=url-stats&shorturl=one").json())
        .isEqualTo(
            json(
                """
                {'statusCode':'200','message':'success','link':{'shorturl':'https://s.example/go/one',
                 'url':'https://example.com/a','title':'First','timestamp':'2030-01-31 14:05:09','ip':'','clicks':0}}
                """));
    assertThat(program.json("action=version").text("version")).isEqualTo("1.10");
    assertThat(program.get("action=expand&shorturl=one&format=simple").body())
        .isEqualTo("https://example.com/a");
  }

  @Test
  void statisticsCoverTheLinksWithinReachThatAreNotDeleted() {
    Program program = Program.as("editor");
    for (String code : List.of("older", "newer", "deleted")) {
      program.json("action=shorturl&url=example.com&keyword=" + code).expect(200);
    }
    List.of("/deleted", "/taken", "/older", "/older").forEach(node.browser::get);
    program.api().delete("/api/v1/links/deleted").expect(204);
    await()
        .until(
            () -> program.json("action=db-stats").json().at("/db-stats/total_clicks").asInt() >= 2);

    JsonNode top = program.json("action=stats").json();
    assertThat(top.path("stats")).isEqualTo(json("{'total_links':2,'total_clicks':2}"));
    assertThat(top.path("links").propertyNames()).containsExactly("link_1", "link_2");
    assertThat(top.at("/links/link_1/clicks").asInt()).isEqualTo(2);
    assertThat(
            program.json("action=stats&filter=last&limit=1").json().findValuesAsString("shorturl"))
        .containsExactly("https://s.example/go/newer");
    assertThat(
            program.json("action=stats&filter=last&start=1").json().findValuesAsString("shorturl"))
        .containsExactly("https://s.example/go/older");
    assertThat(program.json("action=stats&filter=bottom").json().findValuesAsString("clicks"))
        .containsExactly("0", "2");
    assertThat(program.json("action=stats&start=5000").json().path("links")).isEmpty();
    Set<String> drawn = new HashSet<>();
    await()
        .until(
            () ->
                drawn.add(
                        program
                            .json("action=stats&filter=rand&limit=1")
                            .json()
                            .at("/links/link_1/shorturl")
                            .asString())
                    && drawn.size() == 2);
    assertThat(program.json("action=stats&limit=0").json().path("links")).isEmpty();
    failure(program.json("action=expand&shorturl=deleted"), 404);
  }

  @Test
  void aRepeatedRequestGetsTheSameLinkHoweverItIsSent() {
    Program program = Program.as("creator");
    String url = Cell.url();
    String first = program.get("action=shorturl&format=simple&url=" + url).expect(200).body();
    String form = "signature=" + program.key() + "&action=shorturl&format=simple&url=" + url;
    assertThat(
            List.of(
                program.http().form(API + "?url=other.example", form + "&keyword=&extra=1"),
                program.http().get("/go" + API + "?" + form),
                Multipart.post(program.http(), API, form.split("&", -1))))
        .extracting(Reply::body)
        .containsOnly(first);

    String chosen = "action=shorturl&keyword=again&url=" + url;
    program.json(chosen).expect(200);
    assertThat(program.json(chosen).expect(200).text("message")).contains("existed");
    failure(program.json(chosen + "/other"), 400);
    failure(Program.as("manager").json(chosen), 400);
  }

  @Test
  void aUrlGetsTheCallersOldestOpenLinkWhateverItsCodeOrTitle() {
    Program program = Program.as("editor");
    String url = Cell.url();
    String word = Cell.word();
    Program.as("editor").api().shorten("{'url':'" + url + "'}");
    String file =
        """
        url,alias,created,max visits,expires,disabled,deleted
        URL,CODEa,2020-01-01,5,,,
        URL,CODEb,2020-01-02,,2021-01-01,,
        URL,CODEc,2020-01-03,,,true,
        URL,CODEd,2020-01-04,,,,true
        URL,CODEnewer,2020-01-06,,,,
        URL,CODEoldest,2020-01-05,,,,
        """;
    new Importer(program.api()).run(file.replace("URL", url).replace("CODE", word), "");
    for (String more : List.of("", "&title=Another", "&keyword=0")) {
      Reply found = program.json("action=shorturl&url=" + url + more).expect(200);
      assertThat(found.text("shorturl") + found.text("message"))
          .contains(word + "oldest", "existed");
    }
    assertThat(program.json("action=shorturl&url=" + url + "&keyword=" + word).text("shorturl"))
        .endsWith(word);
  }

  @Test
  void equalRequestsAtOnceMakeOneLink() {
    Program program = Program.as("editor");
    for (int round = 0; round < 3; round++) {
      String query = "action=shorturl&format=simple&title=Post&url=" + Cell.url();
      assertThat(Set.copyOf(Parallel.run(8, n -> program.get(query).expect(200).body())))
          .hasSize(1);
    }
  }

  @Test
  void theLookUpByUrlHasItsIndex() {
    await().until(() -> node.bean(LateIndexes.class).areBuilt());
    String key = node.admin.post("/api/v1/keys", "{'name':'many','role':'editor'}").text("key");
    String file =
        IntStream.range(0, 3000)
            .mapToObj("https://many.example/%d\n"::formatted)
            .collect(Collectors.joining());
    Program program = Program.withKey(key);
    new Importer(program.api()).run(file, "");
    database.sql.execute("analyze link");
    String hits =
        "select idx_tup_fetch from pg_stat_user_indexes where indexrelname = 'link_by_url'";
    long before = database.number(hits);
    await()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              program.json("action=shorturl&url=https://many.example/2999").expect(200);
              return database.number(hits) > before;
            });
  }

  @Test
  void aTitleIsTidiedAndNotRefused() {
    Reply made =
        Program.as("editor")
            .json("action=shorturl&url=a.example&title=+One%0D%0A%09+two%00" + "x".repeat(600));
    assertThat(made.expect(200).text("title")).hasSize(500).startsWith("One two x");
  }

  @Test
  void aKeyThatCannotReadConfirmsNoGuessAtAProtectedDestination() {
    Program program = Program.as("creator");
    String code = program.api().shorten("{'url':'right.example','password':'sesame'}");
    String query = "action=shorturl&keyword=" + code + "&url=";
    assertThat(program.json(query + "right.example").expect(400).body())
        .isEqualTo(program.json(query + "wrong.example").body());
    assertThat(program.json("action=shorturl&url=right.example").expect(200).body())
        .doesNotContain(code);
  }

  @Test
  void aLinkIsMadeOnTheDomainThatWasCalled() {
    node.admin.post("/api/v1/domains", "{'host':'brand.example'}").expect(201);
    Program home = Program.as("editor");
    Program brand = new Program(home.http().with("X-Forwarded-Host", "brand.example"), home.key());
    assertThat(brand.json("action=shorturl&url=example.com&keyword=shop").text("shorturl"))
        .isEqualTo("https://brand.example/shop");
    brand.json("action=expand&shorturl=shop").expect(200);
    home.json("action=expand&shorturl=https://brand.example/shop").expect(200);
    home.json("action=expand&shorturl=shop").expect(404);
  }

  @Test
  void textStaysTextInXml() throws Exception {
    Program program = Program.as("editor");
    String title = "</title><b a=\"1\">&amp; ]]> 日本 😀";
    Reply made =
        program.get(
            "action=shorturl&url=https://example.com/%3Fa%26b&title="
                + URLEncoder.encode(title + "\uFFFF", UTF_8));
    assertThat(xml(made.expect(200), "/root/url/title")).isEqualTo(title + "\uFFFD");
    assertThat(xml(program.get("action=stats"), "/root/links/link_1/url"))
        .isEqualTo("https://example.com/?a&b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          action=shorturl                                       | 400 | error:nourl url is required
          action=shorturl&url=javascript:alert(1)               | 400 | error:nourl url
          action=shorturl&url=https://s.example/go/taken        | 400 | error:noloop url
          action=shorturl&url=a.example&keyword=TAKEN           | 400 | error:keyword keyword is taken
          action=shorturl&url=a.example&keyword=api             | 400 | error:keyword keyword is a reserved
          action=shorturl&url=a.example&keyword=b_x             | 421 | error:keyword keyword belongs to the cell
          action=shorturl&url=a.example&title=%E9               | 400 | error:invalid-request The form
          action=shorturl&url=a.example&signature=wrong         | 403 | error:key-required The key is unknown
          action=shorturl&url=a.example&signature=              | 403 | error:forbidden This request needs a key
          action=shorturl&url=a.example&signature=&username=a   | 403 | error:forbidden A user name and a password
          action=shorturl&url=a.example&timestamp=1             | 403 | error:forbidden A timed signature
          action=delete                                         | 400 | error:invalid-request action
          action=expand                                         | 400 | error:invalid-request shorturl
          action=expand&shorturl=unknown                        | 404 | error:not-found
          action=expand&shorturl=%00                            | 404 | error:not-found
          action=expand&shorturl=b_x                            | 421 | error:other-cell
          action=url-stats&shorturl=https://other.example/taken | 404 | error:not-found
          action=stats&limit=1001                               | 400 | error:invalid-request limit
          action=stats&start=-1                                 | 400 | error:invalid-request start
          action=stats&filter=best                              | 400 | error:invalid-request filter
          """)
  void badInputGetsYourlssErrorAndChangesNothing(String query, int status, String cause) {
    long before = database.number("select count(*) from link");
    assertThat(failure(Program.withKey(Node.ADMIN_KEY).json(query), status)).startsWith(cause);
    assertThat(database.number("select count(*) from link")).isEqualTo(before);
  }

  @Test
  void anUnknownFormatOrALargeBodyIsRefusedInXml() throws Exception {
    Program program = Program.as("editor");
    Reply refused = program.get("action=shorturl&url=a.example&format=jsonp").expect(400);
    assertThat(xml(refused, "/root/message")).startsWith("format must be one of");
    Reply large = program.http().form(API, "url=" + "x".repeat(512 << 10)).expect(413);
    assertThat(xml(large, "/root/status")).isEqualTo("fail");
    assertThat(program.get("action=db-stats&format=simple").body()).isEqualTo("0");
  }

  @Test
  void aKeyHasTheRightsOfItsRole() {
    Program viewer = Program.as("viewer");
    failure(viewer.json("action=shorturl&url=a.example"), 403);
    Program creator = Program.as("creator");
    for (String action : List.of("expand", "url-stats", "stats", "db-stats")) {
      failure(creator.json("shorturl=taken&action=" + action), 403);
      viewer.json("shorturl=taken&action=" + action).expect(200);
    }
    failure(Program.as("editor").json("action=expand&shorturl=taken"), 404);

    String code = node.admin.shorten("{'url':'example.com/hidden','maxVisits':1}");
    for (String action : List.of("expand", "url-stats", "stats&limit=1000")) {
      assertThat(viewer.json("shorturl=" + code + "&action=" + action).expect(200).body())
          .contains(code)
          .doesNotContain("hidden");
    }
  }

  @Test
  void creationsAndWrongKeysAreLimitedAsInTheApi() {
    Program program = Program.as("creator");
    Reply limited = firstLimited(program, "action=shorturl&url=a.example");
    assertThat(failure(limited, 429)).startsWith("error:too-many-requests");
    assertThat(limited.header("Retry-After")).isNotNull();
    failure(firstLimited(Program.withKey("wrong"), "action=version"), 429);
  }

  private static Reply firstLimited(Program program, String query) {
    return IntStream.range(0, 5 * RATE)
        .mapToObj(n -> program.json(query))
        .filter(reply -> reply.status() == 429)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theKeyIsInNoAnswerAndNoLogEvenWithSpringsDebugging() throws IOException {
    Program program = Program.as("editor");
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    AppenderBase<ILoggingEvent> log =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            seen.add(event.getFormattedMessage());
            seen.add(ThrowableProxyUtil.asString(event.getThrowableProxy()));
          }
        };
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    Logger spring = (Logger) LoggerFactory.getLogger("org.springframework.security.web");
    log.start();
    root.addAppender(log);
    spring.setLevel(Level.DEBUG);
    String target = API + "?signature=" + program.key();
    try {
      seen.add(program.get("action=shorturl&url=a.example").expect(200).whole());
      seen.add(program.http().send("PUT", target, "{}").expect(405).whole());
      seen.add(program.http().rawGet(target + "%zz"));
      seen.add(program.http().rawGet(target + "&url=" + "x".repeat(9000)));
      try (Socket cutShort =
          program
              .http()
              .raw("POST " + target + " HTTP/1.1\r\nHost: a\r\nContent-Length: 99999\r\n\r\na")) {
        cutShort.shutdownOutput();
        seen.add(new String(cutShort.getInputStream().readAllBytes(), UTF_8));
      }
      database.sql.execute("alter table link_total rename to moved");
      try {
        seen.add(failure(program.json("action=db-stats"), 500));
      } finally {
        database.sql.execute("alter table moved rename to link_total");
      }
    } finally {
      spring.setLevel(null);
      root.detachAppender(log);
    }
    assertThat(seen.toString())
        .contains("GET " + API, "A request failed")
        .doesNotContain(program.key());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "yourls-api.php",
        "YOURLS-Api.php",
        "yourlſ-api.php",
        "yourls-api.php/x",
        "yourls-api.php./x"
      })
  void noSpellingOfThePathCanBecomeACode(String code) {
    Client api = Program.as("manager").api();
    String alias = "'alias':'" + code + "'}";
    for (Reply reply :
        List.of(
            api.post("/shorten", "{'url':'a.example'," + alias),
            api.patch("/api/v1/links/taken", "{" + alias),
            api.post("/api/v1/links/taken/codes", "{" + alias))) {
      assertThat(reply.expect(400).text("detail")).contains("YOURLS");
    }
    assertThat(
            new Importer(api)
                .run("url,shortUrl\na.example,https://s.example/" + code + "!", "")
                .body())
        .contains("address of the YOURLS API");
  }

  @Test
  void whileItIsOffThePathIsACodeLikeAnyOther() {
    String query = API + "?action=version&signature=" + Node.ADMIN_KEY;
    Cell.browser.get(query).expect(404);
    Cell.browser.get("/api/.." + query).expect(400);
    Cell.link("'alias':'yourls-api.php'");
    Cell.browser.get(query).expect(302);
  }

  @Test
  void aStoredSpellingStopsTheStartUntilItsLinkIsErased() {
    String[] stored = {"YOURLS-api.php.", "yourlſ-api.php/x"};
    String code = Program.as("editor").api().shorten("{'url':'a.example','alias':'before'}");
    node.admin.post("/api/v1/links/before/codes", "{'alias':'added'}").expect(201);
    node.admin.shorten("{'url':'a.example','alias':'yourls-api.php5'}");
    node.admin.delete("/api/v1/links/" + code).expect(204);
    String rename = "update link set code = ?, folded = ? where code = ?";

    // The first matches only in its own letter case, as an imported code does.
    database.sql.update(rename, stored[0], null, "added");
    assertStartStops(stored[0]);
    database.sql.update(rename, stored[1], "yourls-api.php/x", stored[0]);
    assertStartStops(stored[1]);

    node.admin.post("/api/v1/links/" + code + "/erase", null).expect(204);
    checkAtStart();
  }

  private static void assertStartStops(String code) {
    assertThatThrownBy(YourlsTest::checkAtStart)
        .rootCause()
        .isInstanceOf(WrongSetting.class)
        .hasMessageContainingAll("TERSE_YOURLS_API", code);
  }

  /** Repeats the one step of a start, since three more starts would take many seconds. */
  private static void checkAtStart() {
    var beans = node.bean(ApplicationContext.class);
    beans.getAutowireCapableBeanFactory().createBean(beans.getType("yourlsCodeCheck"));
  }
}
