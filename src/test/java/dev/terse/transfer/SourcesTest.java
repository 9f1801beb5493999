package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Importer;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from other products arrive as links that do what they did there. */
@Slow
class SourcesTest extends OnOwnDomain {
  @Test
  void aDumpGivesItsTableOfLinksAndNothingElse() {
    String dump =
        """
        -- MySQL dump
        /*!40101 SET NAMES utf8mb4 */;
        CREATE TABLE `bookmarks` (`id` int, `url` text);
        INSERT INTO `bookmarks` VALUES (1,'https://a.example/not; INSERT INTO my_url VALUES (''x'')');
        CREATE TABLE IF NOT EXISTS `db`.`my_url` (
          `keyword` varchar(9), `url` text, `title` text, `timestamp` timestamp DEFAULT current_timestamp(),
          `ip` varchar(41), `clicks` int(10), PRIMARY KEY (`keyword`), KEY `ip` (`ip`));
        INSERT INTO `my_url` VALUES ('Aa','https://a.example/1?a=--1#x','It\\'s (new), \\"a\\\\b\\"; ''é''','2021-01-02 03:04:05','',7),
        (0x6141,_binary 'https://a.example/2',NULL,NULL,'',0),('c',concat('https://','a.example'),NULL,NULL,'',0);
        insert ignore into my_url (url, keyword) values ('https://a.example/3', 'd');
        """;
    imports(dump, "YOURLS done 3 0 1");
    assertThat(link("Aa"))
        .contains("\"It's (new), \\\"a\\\\b\\\"; 'é'\"", "\"clicks\":7", "2021-01-02T03:04:05Z");
    assertThat(visits("/Aa", "/aA", "/d", "/c")).containsExactly("/1?a=--1#x", "/2", "/3", "404");
    assertThat(run(dump.substring(0, dump.indexOf("(0x") + 9), "").text("detail"))
        .contains("cut short");
    assertThat(run(dump + dump.replace("my_url", "other_url"), "").text("detail"))
        .contains("my_url, other_url");
    assertThat(run("USE one;\n" + dump + "USE two;\n" + dump, "").text("detail"))
        .contains("one.my_url, two.my_url");
    assertThat(run("INSERT INTO `links` VALUES (1,'a','https://a.example/');", "").text("detail"))
        .contains("with its structure");
  }

  @Test
  void polrsDisabledAndSecretLinksStayClosed() {
    imports(
        """
        INSERT INTO `links` (`id`, `short_url`, `long_url`, `secret_key`, `is_disabled`) VALUES
        (1, 'pub', 'https://a.example/1', '', 0), (2, 'off', 'https://a.example/2', '', 1.0), (3, 'own', 'https://a.example/3', 'ab12', 0);
        """,
        "Polr done 3 0 0");
    assertThat(visits("/pub", "/off", "/own", "/own/AB12", "/own/ab12"))
        .containsExactly("/1", "410", "404", "404", "/3");
  }

  @Test
  void phpMyAdminsOtherTablesAreNoRows() {
    imports(
        """
        [{"type":"header","version":"5"},{"type":"database","name":"d"},
         {"type":"table","name":"yourls_log","data":[{"shorturl":"a","referrer":"https://r.example"}]},
         {"type":"table","name":"yourls_options","data":[]},
         {"type":"table","name":"yourls_url","data":[{"keyword":"a","url":"https://a.example/1","ip":"","clicks":"null"}]}]
        """,
        "YOURLS done 1 0 0");
  }

  @Test
  void anApisPageKeepsItsLimitsAndSaysThatMoreFollow() {
    Reply shlink =
        run(
            """
            {"shortUrls":{"data":[{"shortCode":"a","shortUrl":"https://s.test/a","longUrl":"https://a.example/1","forwardQuery":false,"hasRedirectRules":true,
              "visitsSummary":{"total":5,"nonBots":4,"bots":1},"meta":{"validSince":"2020-01-01T00:00:00+01:00","validUntil":null,"maxVisits":8}}],
              "pagination":{"currentPage":2,"pagesCount":4,"totalItems":4}}}
            """,
            "");
    assertThat(link("a"))
        .contains(
            "\"clicks\":4,\"botClicks\":1",
            "\"maxVisits\":8,\"visitsLeft\":3",
            "2019-12-31T23:00:00Z")
        .doesNotContain("forwardQuery");
    assertThat(warnings(shlink))
        .anyMatch(text -> text.contains("page 2 of 4"))
        .anyMatch(text -> text.contains("hasRedirectRules looks like a restriction"))
        .noneMatch(text -> text.contains("leaves out"));
    Reply yourls =
        run(
            "{\"links\":{\"link_1\":{\"shorturl\":\"https://s.test/b\",\"url\":\"https://a.example/2\",\"timestamp\":\"2020-01-01"
                + " 00:00:00\",\"ip\":\"\"}},\"stats\":{\"total_links\":\"30\"}}",
            "");
    assertThat(yourls.body()).contains("YOURLS", "1 of the 30 links");
    assertThat(visits("/b")).containsExactly("/2");
  }

  @Test
  void dubKeepsTagsStateAndRootAndIgnoresCase() {
    Reply report =
        run(
            """
            [{"domain":"d.test","key":"Go","shortLink":"https://d.test/Go","url":"https://a.example/1","tags":[{"id":"1","name":"mail","color":"red"}],"archived":true,"password":null,"geo":{"DE":"https://de.example"}},
             {"domain":"d.test","key":"off","shortLink":"https://d.test/off","url":"https://a.example/2","disabledAt":"2025-01-01T00:00:00.000Z"},
             {"domain":"d.test","key":"_root","shortLink":"https://d.test","url":"https://a.example/home"}]
            """,
            "");
    assertThat(summary(report)).isEqualTo("done 3 0 0");
    assertThat(warnings(report))
        .filteredOn(text -> text.contains("restriction"))
        .singleElement()
        .asString()
        .contains("geo");
    assertThat(link("Go")).contains("\"tags\":[\"mail\"]");
    assertThat(visits("/gO", "/off", "/")).containsExactly("/1", "410", "/home");
    String csv = "Short link,Destination URL,Archived\nhttps://d.test,https://a.example/other,No";
    assertThat(run(csv, "").body()).contains("cannot show passwords", "already leads elsewhere");
    assertThat(
            new Importer(Cell.one.as("editor", Cell.word()))
                .run(csv, "update=true&domain=" + host)
                .body())
        .contains("only an admin");
  }

  @Test
  void golinkForwardsPathsAndRejectsOtherTemplates() {
    imports(
        """
        {"Short":"docs","Long":"https://a.example/d","Owner":"o"}
        {"Short":"find","Long":"https://a.example/s?q={{ QueryEscape .Path }}","Owner":"o"}
        {"Short":"me","Long":"https://a.example/{{.User}}","Owner":"o"}
        """,
        "golink done 2 0 1");
    assertThat(visits("/DOCS/a?b=1", "/find/x", "/me"))
        .containsExactly("/d/a?b=1", "/s?q=x", "404");
  }

  @Test
  void chhotosExpiredLinksStayExpired() {
    imports(
        "[{\"shortlink\":\"a\",\"longlink\":\"https://a.example/1\",\"hits\":1,\"expiry_time\":0},{\"shortlink\":\"b\",\"longlink\":\"https://a.example/2\",\"hits\":1,\"expiry_time\":1600000000}]",
        "Chhoto done 2 0 0");
    assertThat(visits("/a", "/b")).containsExactly("/1", "410");
  }

  @Test
  void aBitlyFileIsRecognisedWhereAnEarlierImportMadeTwoLinksOfARow() {
    imports(
        "short url,long url\nb.test/3aBc,a.example\nb.test/fair,a.example",
        "spreadsheet done 2 0 0");
    imports(
        "Link,Custom Link,Destination URL,Engagements\nb.test/3aBc,b.test/fair,a.example,5",
        "Bitly done 0 1 0");
    imports(
        "{\"links\":[{\"link\":\"https://b.test/4a\",\"long_url\":\"a.example/4\",\"custom_bitlinks\":[]},{\"link\":\"https://b.test/5a\",\"long_url\":\"a.example/5\",\"custom_bitlinks\":[\"https://b.test/x\",\"https://b.test/y\"]}]}",
        "spreadsheet done 2 0 0");
    assertThat(visits("/4a", "/5a", "/x", "/y")).containsExactly("/4", "/5", "/5", "/5");
  }

  @Test
  void onlyCodesThatDifferInCaseNeedTheirCase() {
    imports(
        "url,code\na.example/1,Ab\na.example/3,Other\n"
            + "nonsense,x\n".repeat(1100)
            + "a.example/2,aB",
        "spreadsheet done 3 0 1100");
    assertThat(visits("/Ab", "/aB", "/ab", "/OTHER")).containsExactly("/1", "/2", "404", "/3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"Custom short URL|https://t.test/kept", "path|/kept", "TinyURL|t.test/kept"})
  void knowsMoreNamesForTheCode(String header, String cell) {
    assertThat(
            run("URL," + header + "\na.example/1," + cell, "")
                .json()
                .at("/columns/alias")
                .asString())
        .isEqualTo(header);
    assertThat(visits("/kept")).containsExactly("/1");
  }

  @Test
  void unreadCodesAndRestrictionsArePointedOut() {
    List<String> warnings =
        warnings(
            run(
                "Nr,URL,Kurz,Owner note,Is active,Private,Valid to\n1,a.example/1,one,a b,yes,no,\n2,a.example/2,two,c d,no,no,soon"
                    .getBytes(UTF_8),
                "dryRun=true"));
    assertThat(warnings.get(0)).contains("column.alias=Kurz");
    assertThat(warnings)
        .filteredOn(text -> text.contains("restriction"))
        .map(text -> text.split(" looks", 2)[0])
        .containsExactly("The column Is active", "The column Valid to");
  }

  @Test
  void theCallerNamesColumnsAndEncoding() {
    byte[] file =
        "Отчёт;;\nКод;Куда;Имя;utm_source\nа;a.example/1?utm_source=old#f;Год;my list"
            .getBytes(Charset.forName("windows-1251"));
    Reply refusal = run(file, "encoding=cp1251");
    assertThat(refusal.text("detail")).contains("column.url", "column.alias");
    assertThat(refusal.json().get("headings").findValuesAsString("name")).contains("Куда");
    assertThat(run(file, "encoding=cp1251&column.url=2&column.alias=nothing").text("parameter"))
        .isEqualTo("column.alias");
    Reply report =
        run(
            file,
            "encoding=cp1251&column.url=2&column.alias="
                + URLEncoder.encode("код", UTF_8)
                + "&column.title=3&column.utm_source=utm_source");
    assertThat(report.text("encoding")).isEqualTo("windows-1251");
    assertThat(report.json().at("/sample/0").toString())
        .contains(
            "\"code\":\"а\"", "\"title\":\"Год\"", "https://a.example/1?utm_source=my%20list#f");
    new OpenApi(Cell.admin).check("GET", "/api/v1/imports/{id}", report);

    assertThat(summary(run("b,a.example/2\nc,a.example/3", "column.alias=1&column.url=2")))
        .isEqualTo("done 2 0 0");
    assertThat(
            run("url,alias\na.example/4,d", "column.alias=&layout=spreadsheet")
                .json()
                .get("columns")
                .has("alias"))
        .isFalse();
    assertThat(visits("/b", "/d")).containsExactly("/2", "404");
    Stream.of("encoding=none", "layout=none", "column.none=1", "update=1")
        .forEach(query -> Cell.admin.form("/api/v1/imports?" + query, "a.example").expect(400));
  }

  @Test
  void theEncodingIsFoundHoweverLateItShows() {
    String file = "url,alias,title\n" + ",,\n".repeat(700_000) + "a.example,a,café";
    for (String name : List.of("UTF-8", "windows-1252")) {
      Reply report = run(file.getBytes(Charset.forName(name)), "dryRun=true");
      assertThat(report.text("encoding") + report.json().at("/sample/0/title").asString())
          .isEqualTo(name + "café");
    }
  }

  @Test
  void aTwoDigitYearIsInThePastForACreationOnly() {
    imports(
        "url,alias,created,expires,clicks,title\na.example,a,12/31/99,12/31/99,n/a,null",
        "spreadsheet done 1 0 0");
    assertThat(link("a"))
        .contains("\"createdAt\":\"1999-12-31", "\"expiresAt\":\"2100-01-01", "\"clicks\":0")
        .doesNotContain("title");
  }

  @Test
  void golinkAppendsThePathToTheWholeText() {
    imports(
        """
        {"Short":"shop","Long":"https://a.example/#/orders","Owner":"o"}
        {"Short":"ask","Long":"https://a.example/s?in=docs","Owner":"o"}
        {"Short":"dir","Long":"https://a.example/s?in=docs/","Owner":"o"}
        {"Short":"own","Long":"https://a.example/s?a=1{{with .Path}}/{{.}}{{end}}","Owner":"o"}
        {"Short":"host","Long":"wiki.example/home","Owner":"o"}
        """,
        "golink done 4 0 1");
    assertThat(visits("/shop", "/shop/7/x", "/ask", "/ask/a&b", "/dir", "/dir/a", "/own", "/own/a"))
        .containsExactly(
            "/#/orders",
            "/#/orders/7/x",
            "/s?in=docs",
            "/s?in=docs/a%26b",
            "/s?in=docs/",
            "/s?in=docs/a",
            "/s?a=1",
            "/s?a=1/a");
  }

  @Test
  void golinksChoiceByPathKeepsTheCodeAlone() {
    Reply report =
        run(
            """
            {"Short":"chat","Long":"https://a.example/{{if .Path}}rooms/{{PathEscape .Path}}{{end}}","Owner":"o"}
            {"Short":"vars","Long":"https://{{ with .Path }}{{.}}{{ else }}a{{ end }}.example/vars","Owner":"o"}
            {"Short":"deep","Long":"https://a.example/{{if .Path}}{{if .User}}a{{end}}b{{end}}","Owner":"o"}
            """,
            "");
    assertThat(summary(report)).isEqualTo("done 2 0 1");
    assertThat(visits("/chat", "/chat/x", "/vars", "/deep"))
        .containsExactly("/", "404", "/vars", "404");
    assertThat(warnings(report)).anyMatch(text -> text.endsWith("/chat (line 1), /vars (line 2)."));
  }

  @Test
  void shlinksEscapedCodesAreDecoded() {
    imports(
        """
        domain,shortCode,shortUrl,longUrl
        s.test,gr%C3%BCn,https://s.test/grün,https://a.example/1
        s.test,a%20b,,https://a.example/2
        """,
        "Shlink done 1 0 1");
    assertThat(codes()).containsExactly("grün");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "()", "(`keyword` text)"})
  void anInsertNamesTheColumnsThatTheDefinitionLacks(String definition) {
    imports(
        """
        CREATE TABLE "my_url" %s;
        INSERT INTO "my_url" ("keyword","url","ip") VALUES ('a','https://a.example/1','');
        """
            .formatted(definition),
        "YOURLS done 1 0 0");
    assertThat(visits("/a")).containsExactly("/1");
  }

  @Test
  void aStatementWithoutItsSemicolonSwallowsNoOther() {
    String insert = "INSERT INTO my_url (keyword, url) VALUES ('a','https://a.example/1')\n";
    assertThat(run(insert + insert, "").text("detail")).contains("semicolon");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        --
        -- PostgreSQL database dump
        --
        CREATE TABLE public.links (address text, target text);
        INSERT INTO public.links VALUES ('a', 'a.example');
        """,
        "COPY public.links (address, target) FROM stdin;\na\thttps://a.example/\n\\.\n",
        """
        PRAGMA foreign_keys=OFF;
        BEGIN TRANSACTION;
        CREATE TABLE urls (url TEXT);
        INSERT INTO urls VALUES('a.example');
        """,
        "PGDMP\1\17\0\4\10\1\1",
        "SQLite format 3\0\20\0\1\1"
      })
  void anotherDatabasesDumpIsNamedAsSuch(String file) {
    assertThat(run(file, "").text("detail")).contains("PostgreSQL or SQLite", "as CSV");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        INSERT INTO `links` (`address`, `target`, `domain_id`) VALUES ('a','https://a.example/1',NULL),('a','https://a.example/2',7);
        CREATE TABLE `domains` (`id` int, `address` text, `homepage` text);
        INSERT INTO `domains` VALUES (7,'HOST',NULL);
        """,
        """
        [{"type":"table","name":"domains","data":[{"id":"7","address":"HOST"}]},
         {"type":"table","name":"links","data":[{"address":"a","target":"https://a.example/1","domain_id":null},
          {"address":"a","target":"https://a.example/2","domain_id":"7"}]}]
        """
      })
  void kuttsLinksKeepTheirDomains(String dump) {
    String brand = "brand." + host;
    Cell.admin.post("/api/v1/domains", "{'host':'" + brand + "'}").expect(201);
    imports(dump.replace("HOST", brand), "Kutt done 2 0 0");
    assertThat(visits("/a")).containsExactly("/1");
    assertThat(Cell.browser.with("Host", brand).get("/a").location())
        .isEqualTo("https://a.example/2");
    assertThat(new Importer(Cell.admin).run(dump.replace("domains", "others"), "").text("detail"))
        .contains("several domains", "domain_id 7", "table domains");
  }

  @Test
  void aFutureDateIsNoCreationDate() {
    Reply report = run("url,alias,date\na.example,soon,2098-05-06\na.example,past,2020-05-06", "");
    assertThat(warnings(report)).anyMatch(text -> text.contains("future"));
    assertThat(link("past")).contains("\"createdAt\":\"2020-05-06");
    assertThat(link("soon"))
        .contains("\"createdAt\":\"" + report.text("createdAt").substring(0, 3))
        .doesNotContain("2098");
  }

  @ParameterizedTest
  @CsvSource({
    "2090-03-14, 2090-03-14T23:00:00Z",
    "14 Mar 2090, 2090-03-14T23:00:00Z",
    "69472, 2090-03-15T23:00:00Z",
    "69472.5, 2090-03-15T11:00:00Z",
    "2090-03-14 00:00, 2090-03-13T23:00:00Z",
    "9999-12-31, 9999-12-31T23:00:00Z"
  })
  void anExpiryWithoutATimeIncludesItsDay(String cell, String end) {
    run("url,alias,starts at,expires\na.example,a,2090-03-13," + cell, "timeZone=Europe/Berlin");
    assertThat(link("a"))
        .contains("\"startsAt\":\"2090-03-12T23:00:00Z\"", "\"expiresAt\":\"" + end);
  }

  @Test
  void theLastDayOfAllIsAnExpiry() {
    imports("url,alias,expires\na.example,a,9999-12-31", "spreadsheet done 1 0 0");
    assertThat(link("a")).contains("9999-12-31T23:59:59Z");
  }
}
