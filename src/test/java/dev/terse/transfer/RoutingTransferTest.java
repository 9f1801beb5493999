package dev.terse.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Database;
import dev.terse.testing.Importer;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Codes, rules and the rest survive an export and a backup. */
@Slow
class RoutingTransferTest {
  private static final String LINK =
      """
      {'url':'https://a.example/{path}','forwardPath':true,'confirm':true,'expiredUrl':'a.example/sorry','secret':true,
       'rules':[{'when':{'system':['ios'],'country':['AT'],'language':['de'],'until':'2090-01-01T00:00:00Z'},'url':'a.example/ios?a=,'}],
       'split':[{'url':'a.example/a','weight':70},{'url':'a.example/b','weight':30}]}
      """;

  private static JsonNode everything(Node node) {
    return node.admin.get("/api/v1/links").json().get("items");
  }

  private static Node node(Database database) {
    return new Node(database, "terse.base-url=https://s.example/go");
  }

  private static void checkVisits(Node node) {
    assertThat(node.keyless.form("/go/DOCS/new/x", "").location()).isEqualTo("https://a.example/x");
    assertThat(node.keyless.get("/go/docs/new/own").location()).isEqualTo("https://a.example/own");
    assertThat(node.keyless.with("Host", "go.example").form("/flyer/y", "").location())
        .isEqualTo("https://a.example/y");
  }

  @Test
  void exportsAndBackupsOpenWhole(@TempDir Path folder) {
    Path backup = folder.resolve("backup.zip");
    JsonNode expected;
    List<String> files;
    try (Node source = node(new Database())) {
      source
          .admin
          .post("/api/v1/domains", "{'host':'go.example','expiredUrl':'a.example/late'}")
          .expect(201);
      source
          .admin
          .send("PUT", "/api/v1/domains/s.example/well-known/assetlinks.json", "[]")
          .expect(204);
      String first = source.admin.shorten(LINK);
      Map<String, String> shell = Terminal.against(source.keyless, Node.ADMIN_KEY);
      assertThat(Terminal.run(shell, "", "code", "rename", first, "docs/new").expect(0).out())
          .isEqualToIgnoringNewLines("https://s.example/go/docs/new");
      assertThat(
              Terminal.run(shell, "", "code", "add", "docs/new", "flyer", "--on", "go.example")
                  .expect(0)
                  .out())
          .isEqualToIgnoringNewLines("https://go.example/flyer");
      assertThat(Terminal.run(shell, "", "code", "add", "docs/new", "go/x").expect(1).err())
          .contains("base URL's path");
      assertThat(
              Terminal.run(
                      shell,
                      "",
                      "route",
                      "docs/new",
                      "--system",
                      "ios",
                      "--country",
                      "AT",
                      "--language",
                      "de")
                  .expect(0)
                  .out())
          .startsWith("https://a.example/ios?a=,\t1\t");
      assertThat(
              Terminal.run(shell, "", "well-known", "s.example", "assetlinks.json").expect(0).out())
          .isEqualTo("[]");
      Terminal.run(
              shell,
              "",
              "shorten",
              "a.example/own",
              "--alias",
              "docs/new/own",
              "--rules",
              "[{\"when\":{\"device\":[\"tablet\"]},\"url\":\"b.example\"}]")
          .expect(0);
      assertThat(Terminal.run(shell, "", "backup", backup).expect(0).out())
          .contains("Saved 2 links");
      expected = everything(source);
      files =
          Stream.of("csv", "jsonl")
              .map(format -> source.admin.get("/api/v1/export?format=" + format).body())
              .toList();
    }
    for (String file : files) {
      try (Node target = node(new Database())) {
        target.admin.post("/api/v1/domains", "{'host':'go.example'}").expect(201);
        Importer importer = new Importer(target.admin);
        assertThat(Importer.summary(importer.run(file, "dryRun=true"))).isEqualTo("done 2 0 0");
        assertThat(Importer.summary(importer.run(file, ""))).isEqualTo("done 2 0 0");
        assertThat(Importer.summary(importer.run(file, ""))).isEqualTo("done 0 2 0");
        assertThat(everything(target)).isEqualTo(expected);
        checkVisits(target);
        for (String query : List.of("dryRun=true", "")) {
          assertThat(
                  importer
                      .run(
                          "{\"url\":\"a.example\",\"code\":\"free\",\"otherCodes\":[{\"code\":\"DOCS/NEW\"}]}",
                          query)
                      .body())
              .contains("already leads to another link");
        }
        target.keyless.get("/go/free").expect(404);
      }
    }
    Database restored = Database.withoutTables();
    Terminal.run(restored.variables(), "", "restore", backup).expect(0);
    try (Node target = node(restored)) {
      assertThat(everything(target)).isEqualTo(expected);
      checkVisits(target);
      assertThat(target.keyless.get("/.well-known/assetlinks.json").body()).isEqualTo("[]");
    }
  }

  @Test
  void codesThatDifferInLetterCaseSurviveAnExport() {
    String file;
    try (Node source = node(new Database())) {
      Importer importer = new Importer(source.admin);
      String rows =
          """
          {"url":"a.example/1","code":"one","ignoreCase":false,"otherCodes":[{"code":"SALE","ignoreCase":false}]}
          {"url":"a.example/2","code":"sale","ignoreCase":true}
          {"url":"a.example/3","code":"Three","ignoreCase":false}
          {"url":"a.example/4","code":"PROMO","ignoreCase":false}
          {"url":"a.example/5","code":"five","ignoreCase":true,"otherCodes":[{"code":"FIVE"}]}
          {"url":"a.example/6","code":"!/six"}
          """;
      assertThat(Importer.summary(importer.run(rows, ""))).isEqualTo("done 4 0 2");
      source.admin.post("/api/v1/links/Three/codes", "{'alias':'promo'}").expect(201);
      file = source.admin.get("/api/v1/export?format=jsonl").body();
      assertThat(
              importer
                  .run(
                      "{\"url\":\"a.example/2\",\"code\":\"sale\",\"otherCodes\":[{\"code\":\"new\"}]}",
                      "")
                  .body())
          .contains("but not with the code new");
    }
    try (Node target = node(new Database())) {
      assertThat(Importer.summary(new Importer(target.admin).run(file, "")))
          .isEqualTo("done 4 0 0");
      assertThat(
              Stream.of("SALE", "sale", "promo", "PROMO")
                  .map(code -> target.keyless.get("/go/" + code).location()))
          .containsExactly(
              "https://a.example/1",
              "https://a.example/2",
              "https://a.example/3",
              "https://a.example/4");
    }
  }

  @Test
  void anExportFromBeforePathsKeepsALinkToALongerPathOnTheSameHost() {
    try (Node node = node(new Database())) {
      String row =
          "{\"code\":\"old\",\"url\":\"https://s.example/go/a/b\",\"ignoreCase\":true,\"botClicks\":0,\"visitsSpent\":0,\"forwardQuery\":false%s}";
      Importer importer = new Importer(node.admin);
      assertThat(Importer.summary(importer.run(row.formatted(",\"forwardPath\":false"), "")))
          .isEqualTo("done 0 0 1");
      assertThat(Importer.summary(importer.run(row.formatted(""), ""))).isEqualTo("done 1 0 0");
    }
  }

  @Test
  void aLinkToALongerPathOnTheSameHostCannotBeReachedByOne() {
    try (Node node = node(new Database())) {
      String row =
          "{\"code\":\"%s\",\"url\":\"https://s.example/go/l/a\",\"ignoreCase\":true,\"botClicks\":0,\"visitsSpent\":0,\"forwardQuery\":false}";
      Importer importer = new Importer(node.admin);
      assertThat(Importer.summary(importer.run(row.formatted("l/a"), ""))).isEqualTo("done 0 0 1");
      assertThat(Importer.summary(importer.run(row.formatted("old"), ""))).isEqualTo("done 1 0 0");
      node.admin.post("/api/v1/links/old/codes", "{'alias':'l/a'}").expect(400);
      node.admin.patch("/api/v1/links/old", "{'alias':'older','title':'t'}").expect(200);

      node.admin.shorten("{'url':'a.example','alias':'l','forwardPath':true}");
      node.admin.shorten("{'url':'a.example','alias':'plain'}");
      node.admin.post("/api/v1/links/plain/codes", "{'alias':'l/a'}").expect(201);
      for (String code : List.of("l", "plain")) {
        Reply report = importer.run(row.formatted(code), "update=true");
        assertThat(report.body()).contains("own short links");
        assertThat(node.admin.get("/api/v1/links/" + code).text("url"))
            .isEqualTo("https://a.example/");
      }
    }
  }
}
