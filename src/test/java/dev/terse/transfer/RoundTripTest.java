package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Login;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import dev.terse.transfer.file.SourceRows;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A spreadsheet goes in, comes back with short links, and goes in again with edits. */
@Slow
class RoundTripTest {
  private final String word = Cell.word();
  private final String key =
      Cell.admin.post("/api/v1/keys", "{'name':'" + word + "','role':'editor'}").text("key");
  private final Client editor = Cell.one.keyless.withKey(key);

  private Reply run(String file, String query) {
    return new Importer(editor).run(file.replace("CODE", word), query);
  }

  private static String counts(Reply report) {
    return summary(report) + " updated " + report.text("updated");
  }

  private Reply sheet(Reply report, String file) {
    return editor.form(
        "/api/v1/imports/" + report.text("id") + "/sheet", file.replace("CODE", word));
  }

  @Test
  void theSheetHasTheOwnColumnsAndAShortUrlForEveryRepeat() {
    String file =
        "sep=;\nOur list\nNote;URL\n=1+1;a.example/CODE\n\nbad;nonsense\n"
            + "again;a.example/CODE\n".repeat(1200);
    Reply report = run(file, "");
    String shortUrl = editor.get("/api/v1/links").each("shortUrl").get(0);
    List<String> lines = sheet(report, file).expect(200).body().replace("\"", "").lines().toList();
    assertThat(lines)
        .hasSize(1205)
        .startsWith(
            "\uFEFFOur list;;;;",
            "Note;URL;Short URL;Result;Reason",
            "'=1+1;a.example/" + word + ";" + shortUrl + ";imported;",
            ";;;;");
    assertThat(lines.get(4)).startsWith("bad;nonsense;;rejected;url ");
    assertThat(lines.subList(5, 1205))
        .containsOnly("again;a.example/" + word + ";" + shortUrl + ";skipped;");
    assertThat(editor.get("/api/v1/imports/" + report.text("id") + "/rows").body().lines())
        .filteredOn(line -> line.contains(shortUrl))
        .hasSize(1201);
    assertThat(Cell.database.dump()).doesNotContain("=1+1;", "again;");
    sheet(report, file + "b.example").expect(409);

    String json = "[{\"url\":\"x\"},{\"url\":\"a.example\",\"code\":\"CODEj\"},{\"url\":\"y\"}]";
    assertThat(
            sheet(run(json, "dryRun=true"), json)
                .body()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1)[3]))
        .containsExactly("\"would be rejected\"", "\"new\"", "\"would be rejected\"");
  }

  @Test
  void theCommandLineGivesAWorkbookBackWithItsDatesAndNumbers(@TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("in.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        var book = new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Links");
      List<String> texts = List.of("Ziel", "Note", "Due", "Budget", "a.example/" + word, "=1+1");
      IntStream.range(0, texts.size()).forEach(n -> sheet.value(n / 4, n % 4, texts.get(n)));
      sheet.value(1, 2, LocalDate.of(2030, 1, 31));
      sheet.style(1, 2).format("dd.mm.yyyy").set();
      sheet.value(1, 3, -1.5);
    }
    Map<String, String> shell = Terminal.against(Cell.one.keyless, key);
    assertThat(Terminal.run(shell, "", "import", file).expect(1).err()).contains("--column url=");
    for (String name : List.of("out.csv", "out.xlsx")) {
      Terminal.run(
              shell, "", "import", file, "--column", "url=Ziel", "--sheet", folder.resolve(name))
          .expect(0);
    }
    String shortUrl = editor.get("/api/v1/links").each("shortUrl").get(0);
    assertThat(Files.readString(folder.resolve("out.csv")).replace("\"", ""))
        .contains(",'=1+1,2030-01-31,-1.5," + shortUrl + ",imported,");
    List<List<?>> rows = new ArrayList<>();
    new SourceRows(folder.resolve("out.xlsx"), Map.of("column.url", "Ziel"))
        .read(row -> rows.add(row.cells()));
    rows.remove(0);
    assertThat(rows)
        .containsExactly(
            List.of(
                "a.example/" + word,
                "=1+1",
                LocalDate.of(2030, 1, 31).atStartOfDay(),
                new BigDecimal("-1.5"),
                shortUrl,
                "skipped"));
  }

  @Test
  void anEditedExportAppliesOnlyWithUpdateAndLeavesHistory() {
    editor.shorten("{'url':'a.example/old','alias':'" + word + "a','title':'Dropped'}");
    editor.shorten("{'url':'a.example/locked','alias':'" + word + "b','password':'kept'}");
    editor.shorten(
        "{'url':'a.example/same','alias':'"
            + word
            + "c','tags':['x'],'expiresAt':'2090-01-01T00:00:00.5Z'}");
    String export = editor.get("/api/v1/export").body();
    assertThat(run(export, "").body()).doesNotContain("set update");
    assertThat(counts(run(export, "update=true"))).isEqualTo("done 0 3 0 updated 0");

    String edited = export.replace("\"Dropped\"", "").replace("/locked", "/moved");
    assertThat(run(edited, "").body()).contains("unless you set update");
    assertThat(counts(run(edited, "update=true&dryRun=true"))).isEqualTo("done 0 1 0 updated 2");
    assertThat(editor.get("/api/v1/links/" + word + "a").text("title")).isEqualTo("Dropped");
    assertThat(counts(run(edited, "update=true"))).isEqualTo("done 0 1 0 updated 2");
    assertThat(editor.get("/api/v1/links/" + word + "a/history").json().at("/items/0/changes"))
        .hasToString("{\"title\":{\"from\":\"Dropped\"}}");
    assertThat(Cell.browser.form("/" + word + "b", "password=kept").location())
        .isEqualTo("https://a.example/moved");
  }

  @Test
  void anUpdateTouchesOnlyTheFilesColumnsAndTheCallersLinksAndEachOnce() {
    editor.shorten("{'url':'a.example/1','alias':'" + word + "a','title':'Kept','password':'old'}");
    editor.post("/api/v1/links/" + word + "a/codes", "{'alias':'" + word + "b'}").expect(201);
    editor.shorten("{'url':'a.example/2','alias':'" + word + "c'}");
    Cell.admin.shorten("{'url':'a.example/3','alias':'" + word + "d'}");
    String file =
        "code,tags,password\nCODEa,new,changed\nCODEc!,new,\nCODEd,new,\nCODEe,new,\n"
            + "?,,\n".repeat(3100)
            + "CODEb,later,";
    for (String query : List.of("update=true&dryRun=true", "update=true")) {
      assertThat(counts(run(file, query))).isEqualTo("done 0 0 3104 updated 1");
    }
    assertThat(editor.get("/api/v1/links?tag=new").each("title")).containsExactly("Kept");
    assertThat(Cell.browser.form("/" + word + "a", "password=changed").location())
        .isEqualTo("https://a.example/1");
    assertThat(counts(run("code,password\nCODEa,changed", "update=true")))
        .isEqualTo("done 0 1 0 updated 0");
    assertThat(Cell.admin.get("/api/v1/links/" + word + "d").body()).doesNotContain("tags");
  }

  @Test
  void aChangedPasswordOnARowWithNoCodeIsReported() {
    assertThat(summary(run("url,password\na.example,first", ""))).isEqualTo("done 1 0 0");
    assertThat(summary(run("url,password\na.example,first", ""))).isEqualTo("done 0 1 0");
    assertThat(run("url,password\na.example,second", "").body())
        .contains("with another password")
        .doesNotContain("second");
  }

  @Test
  void aLinksPageExplainsImportedClicksAndErasingClearsTheSamples() {
    String file = "url,clicks\nhttps://a.example/CODE/erased,41";
    assertThat(run(file, "dryRun=true").body()).contains("/erased");
    run(file, "");
    String code = editor.get("/api/v1/links").each("code").get(0);
    Cell.browser.get("/" + code).expect(302);
    await().until(() -> editor.get("/api/v1/links/" + code).text("clicks").equals("42"));
    assertThat(Login.of(Cell.one.keyless, key).client().get("/app/links/" + code).body())
        .contains("41 imported clicks");
    editor.patch("/api/v1/links/" + code, "{'url':'b.example'}").expect(200);
    Cell.admin.post("/api/v1/links/" + code + "/erase", null).expect(204);
    assertThat(Cell.database.dump()).doesNotContain(word + "/erased");
  }

  @Test
  void anExportThatASpreadsheetHasChangedDoesNoHarm() {
    editor.shorten("{'url':'a.example','alias':'" + word + "','title':'-20%','password':'old'}");
    String export = Cell.admin.get("/api/v1/export?owner=" + word).body();
    assertThat(counts(run("code,title\nCODE,'-20%", "update=true")))
        .isEqualTo("done 0 1 0 updated 0");
    assertThat(run(export.replace("\n\"" + word + "\"", "\n7"), "update=true").body())
        .contains("not the one in shortUrl");
    assertThat(counts(run(export.replace("\"true\",\"$2a", "\"false\",\"$2a"), "update=true")))
        .isEqualTo("done 0 0 0 updated 1");
    assertThat(run("code,hasPassword\nCODE,true", "update=true").body())
        .contains("the link has no password");
    Cell.browser.get("/" + word).expect(302);
  }
}
