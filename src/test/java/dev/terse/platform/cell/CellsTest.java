package dev.terse.platform.cell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Importer;
import dev.terse.testing.Multipart;
import dev.terse.testing.Node;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Program;
import dev.terse.testing.Relay;
import dev.terse.testing.Reply;
import dev.terse.testing.Servers;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Cells behind real HAProxy, with the shipped configuration. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Slow
class CellsTest {
  private static final Path SHIPPED = Path.of("deploy/cells/haproxy.cfg").toAbsolutePath();
  private static final List<String> PREFIXES = List.of("", "b_", "c_");

  private final Map<String, Database> databases = new HashMap<>();
  private final Map<String, Integer> ports = new HashMap<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, String> links = new HashMap<>();
  private Path folder;
  private Relay postgresOfB;
  private Program router;
  private Client visitor;
  private Client admin;

  @BeforeAll
  void startTwoCells(@TempDir Path temporary) throws IOException {
    Program.find("haproxy");
    folder = temporary;
    for (String name : List.of("", "b_", "c_", "router")) {
      ports.put(name, Servers.freePort());
    }
    PREFIXES.forEach(prefix -> databases.put(prefix, new Database()));
    postgresOfB = new Relay(databases.get("b_").address);
    start("", "b_");
    start("b_", "b_");
    router =
        route(
            Files.write(
                folder.resolve("two.cfg"),
                Files.readAllLines(SHIPPED).stream()
                    .filter(line -> !line.contains("cell_c"))
                    .toList()));
    visitor = new Client(ports.get("router"));
    admin = visitor.withKey(Node.ADMIN_KEY);
  }

  @AfterAll
  void stop() throws IOException {
    if (router != null) {
      router.close();
      nodes.values().forEach(Node::close);
      postgresOfB.close();
    }
  }

  private void start(String prefix, String cells) {
    Database database = databases.get(prefix);
    Optional.ofNullable(nodes.get(prefix)).ifPresent(Node::close);
    nodes.put(
        prefix,
        new Node(
            prefix.equals("b_") ? database.settings(postgresOfB) : database.settings(),
            "server.port=" + ports.get(prefix),
            "terse.code.prefix=" + prefix,
            "terse.cells=" + cells,
            "terse.trusted-proxies=127.0.0.1"));
  }

  private Program route(Path configuration, Object... more) throws IOException {
    Map<String, String> addresses = new HashMap<>();
    Map.of("ROUTER_ADDRESS", "router", "CELL_HOME", "", "CELL_B", "b_", "CELL_C", "c_")
        .forEach((variable, name) -> addresses.put(variable, "127.0.0.1:" + ports.get(name)));
    return new Program(
            folder,
            addresses,
            "haproxy",
            Stream.concat(Stream.of("-f", configuration), Stream.of(more)).toArray())
        .awaitPort(ports.get("router"));
  }

  private static String cellOf(String code) {
    return code.charAt(1) == '_' ? code.substring(0, 2) : "";
  }

  /** Makes links through the router, and returns the cells that took them. */
  private Set<String> shorten(int count) {
    Set<String> cells = new HashSet<>();
    for (int n = 0; n < count; n++) {
      String url = Cell.url();
      String code = admin.shorten("{'url':'" + url + "'}");
      links.put(code, url);
      cells.add(cellOf(code));
    }
    return cells;
  }

  private void awaitCreationIn(String... cells) {
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(shorten(40)).containsOnly(cells));
  }

  private void checkLinks(Predicate<String> cell) {
    links.keySet().stream()
        .filter(code -> cell.test(cellOf(code)))
        .forEach(code -> assertThat(visitor.get("/" + code).location()).isEqualTo(links.get(code)));
  }

  @Test
  @Order(1)
  void aCellAddedToALiveDeploymentBreaksNoLinkAndMovesOnlyItsShareOfReuse() throws IOException {
    assertThat(shorten(150)).containsOnly("", "b_");
    Map<String, String> old = Map.copyOf(links);
    start("", "b_,c_");
    start("b_", "b_,c_");
    start("c_", "b_,c_");
    awaitCreationIn("", "b_");

    AtomicBoolean added = new AtomicBoolean();
    var visits =
        CompletableFuture.runAsync(
            () -> {
              while (!added.get()) {
                old.forEach(
                    (code, url) -> assertThat(visitor.get("/" + code).location()).isEqualTo(url));
              }
            });
    try (Program earlier = router) {
      router = route(SHIPPED, "-sf", earlier.pid());
      awaitCreationIn("", "b_", "c_");
      added.set(true);
      visits.join();
    }
    checkLinks(cell -> true);
    List<String> moved =
        old.keySet().stream()
            .map(
                code ->
                    admin
                        .form("/shorten", "url=" + URLEncoder.encode(old.get(code), UTF_8))
                        .text("code"))
            .filter(code -> !old.containsKey(code))
            .toList();
    assertThat(moved).allMatch(code -> code.startsWith("c_")).hasSizeBetween(25, 75);
  }

  @ParameterizedTest
  @Order(2)
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          B_json  | /shorten      | {"url": "a.example", "alias": "B_json"}
          c_form  | /shorten      | url=a.example&alias=c%5Fform
          b_日本   | /shorten      | {"title": "\\u65e5", "url": "a.example", "alias": "b_\\u65e5\\u672c"}
          plain   | /shorten      | {"url": "https://a.example/?a&alias=b_no", "alias": "plain"}
          c_a/b_c | /shorten      | url=a.example&alias=c_a%2Fb_c
          c_bulk  | /shorten/bulk | [{"url": "a.example", "alias": "c_bulk"}]
          """)
  void anAliasItsVisitsAndItsApiCallsGoToItsCell(String alias, String path, String body) {
    assertThat(admin.form(path, body).body()).contains("\"code\":\"" + alias);
    String code = URLEncoder.encode(alias, UTF_8);
    admin.patch("/api/v1/links/" + code, "{'url':'b.example'}").expect(200);
    admin.get("/api/v1/links/" + code + "/stats").expect(200);
    assertThat(
            visitor.get("/" + code.toUpperCase(Locale.ROOT).replace("_", "%5F") + ".").location())
        .isEqualTo("https://b.example/");
  }

  @Test
  @Order(2)
  void everyExternalIdGoesToTheHomeCellAndNoOtherTakesOne() {
    for (int n = 0; n < 8; n++) {
      String item = "{'url':'a.example/" + n + "','upsert':true,'externalId' : 'sku'}";
      assertThat(admin.post("/shorten", item).status()).isEqualTo(n == 0 ? 201 : 200);
      admin.form("/shorten", "url=b.example/" + n + "&upsert=true&externalId=sku").expect(200);
      assertThat(
              admin
                  .post("/shorten/bulk", "[{'url':'c.example/" + n + "'}," + item + "]")
                  .json()
                  .at("/1/status")
                  .asInt())
          .isEqualTo(200);
    }
    assertThat(
            nodes
                .get("b_")
                .admin
                .post("/shorten", "{'url':'a.example','externalId':'sku'}")
                .expect(421)
                .text("field"))
        .isEqualTo("externalId");
  }

  @Test
  @Order(2)
  void noDomainCanBeForStaffOnly() {
    assertThat(
            admin
                .post("/api/v1/domains", "{'host':'go','staffOnly':true}")
                .expect(400)
                .text("detail"))
        .contains("cells");
    admin.get("/api/v1/domains/go").expect(404);
  }

  @Test
  @Order(2)
  void aMultipartFormGoesToTheHomeCell() {
    for (int i = 0; i < 20; i++) {
      Reply made = Multipart.post(admin, "/shorten", "url=multipart.example/" + i).expect(201);
      assertThat(cellOf(made.text("code"))).isEmpty();
    }
  }

  @ParameterizedTest
  @Order(2)
  @CsvSource({"'',B_x,b_", "b_,c_x,c_", "c_,x,''"})
  void aCellNamesTheOwnerOfACodeThatIsNotItsOwn(String cell, String code, String owner) {
    Client direct = nodes.get(cell).admin;
    String request = "{'url':'a.example','alias':'" + code + "'}";
    Reply read = direct.get("/api/v1/links/" + code);
    for (Reply reply :
        List.of(
            read,
            direct.get("/" + code),
            direct.post("/shorten", request),
            direct.delete("/api/v1/links/" + code))) {
      assertThat(reply.expect(421).text("prefix")).isEqualTo(owner);
      assertThat(reply.text("detail")).contains(owner.isEmpty() ? "home cell" : owner);
    }
    new OpenApi(direct).check("GET", "/api/v1/links/{code}", read);
    assertThat(direct.post("/shorten/bulk", "[" + request + "]").json().at("/0/status").asInt())
        .isEqualTo(421);
    assertThat(
            new Importer(direct)
                .run(("url,alias\na.example," + code).getBytes(UTF_8), "")
                .json()
                .at("/problems/0/detail")
                .asString())
        .contains("belongs to the");
    assertThat(direct.shorten("{'url':'a.example','secret':true}"))
        .matches(cell + "[A-Za-z0-9]{20}");
    assertThat(direct.get("/app").location()).isEqualTo("/app/");
  }

  @Test
  @Order(2)
  void theCommandLinePutsOneKeyOnEveryCellAndRevokesIt() throws IOException {
    List<String> urls = PREFIXES.stream().map(prefix -> nodes.get(prefix).admin.base()).toList();
    Map<String, String> everywhere =
        Map.of("TERSE_KEY", Node.ADMIN_KEY, "TERSE_CELL_URLS", String.join(",", urls));
    String away = new Client(Servers.freePort()).base();
    Terminal partly =
        Terminal.run(
                everywhere,
                "",
                "keys",
                "create",
                "team",
                "--json",
                "--cells",
                away + "," + urls.get(0) + "," + urls.get(1))
            .expect(3);
    assertThat(partly.err()).startsWith(away);
    JsonNode key = JsonMapper.shared().readTree(partly.out());
    String secret = key.get("key").asString();
    Supplier<List<Integer>> answers =
        () ->
            PREFIXES.stream()
                .map(
                    prefix ->
                        nodes.get(prefix).keyless.withKey(secret).get("/api/v1/links").status())
                .toList();
    assertThat(answers.get()).containsExactly(200, 200, 401);
    Terminal.run(everywhere, secret, "keys", "create", "team", "--from-stdin").expect(2);

    assertThat(
            Terminal.run(
                    everywhere,
                    secret + "\n",
                    "keys",
                    "create",
                    "team",
                    "--role",
                    "editor",
                    "--from-stdin")
                .expect(0)
                .err())
        .hasLineCount(2)
        .contains("has this key already");
    assertThat(answers.get()).containsOnly(200);
    assertThat(
            Terminal.run(everywhere, "", "keys", "list")
                .out()
                .lines()
                .filter(line -> line.startsWith(key.get("id").asString())))
        .hasSize(3);

    Terminal.run(
            everywhere,
            "",
            "keys",
            "revoke",
            key.get("id").asString(),
            "--cells",
            urls.get(1) + "," + away)
        .expect(3);
    Terminal.run(everywhere, "", "keys", "revoke", key.get("id").asString()).expect(0);
    assertThat(answers.get()).containsOnly(401);
    Terminal.run(everywhere, "", "keys", "revoke", key.get("id").asString()).expect(1);
  }

  @Test
  @Order(2)
  void allCodesOfALinkLieInItsCell() {
    admin.shorten("{'url':'a.example','alias':'b_docs/old','forwardPath':true}");
    admin.patch("/api/v1/links/b_docs%2Fold", "{'alias':'c_docs'}").expect(421);
    admin.post("/api/v1/links/b_docs%2Fold/codes", "{'alias':'docs'}").expect(421);
    admin.patch("/api/v1/links/b_docs%2Fold", "{'alias':'b_docs/new'}").expect(200);
    assertThat(visitor.get("/b_docs/new/c_x/100%25").location())
        .isEqualTo("https://a.example/c_x/100%25");
  }

  @Test
  @Order(2)
  void aLongRedirectPassesWhole() {
    String url = "https://a.example/" + "7".repeat(60_000);
    for (String alias : List.of("null", "'c_long'")) {
      String code = admin.shorten("{'url':'" + url + "','alias':" + alias + "}");
      assertThat(visitor.get("/" + code).location()).isEqualTo(url);
    }
  }

  @Test
  @Order(3)
  void aCellWithoutItsDatabaseStillRedirectsButIsGivenNoCreations() throws IOException {
    checkLinks(cell -> true);
    postgresOfB.cut();
    awaitCreationIn("", "c_");
    checkLinks(cell -> true);
  }

  @Test
  @Order(4)
  void losingACellTouchesOnlyItsOwnLinksAndNoVisitorIsLogged() throws IOException {
    postgresOfB.mend();
    awaitCreationIn("", "b_", "c_");
    nodes.remove("").close();
    assertThat(shorten(40)).containsOnly("b_", "c_");
    checkLinks(cell -> !cell.isEmpty());
    admin.post("/shorten", "{'url':'a.example','upsert':true,'externalId':'sku'}").expect(503);
    visitor.get("/app/assets/base.css").expect(200);
    assertThat(visitor.get("/plain").expect(503).header("Retry-After")).isEqualTo("2");
    assertThat(visitor.rawGet("/not http")).startsWith("HTTP/1.1 400");
    await()
        .untilAsserted(
            () ->
                assertThat(router.output())
                    .contains("cell_home is DOWN")
                    .doesNotContain("127.0.0.1"));
  }

  @Test
  @Order(2)
  void aCellCountsOnlyItsOwnCodesAndItsOwnSpace() {
    try (Node home =
        new Node(
            new Database(), "terse.cells=a", "terse.code.alphabet=abcd", "terse.code.length=6")) {
      assertThat(home.admin.get("/api/v1/capacity").text("issuable")).isEqualTo("3072");
    }
    JsonNode ofB = nodes.get("b_").admin.get("/api/v1/capacity").json();
    assertThat(ofB.get("length").asInt()).isEqualTo(7);
    assertThat(ofB.get("used").asLong())
        .isEqualTo(databases.get("b_").number("select count(*) from link where length(code) = 9"));
  }
}
