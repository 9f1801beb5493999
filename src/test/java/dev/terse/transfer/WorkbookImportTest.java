package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Node;
import dev.terse.testing.OpenApi;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import dev.terse.testing.Workbooks;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.xlsx.Workbook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class WorkbookImportTest extends OnOwnDomain {
  private static final byte[] TABS =
      Workbooks.of(
          Map.of(
              "1 Notes", "Our plan\nOwner|Sales\nSee|https://intranet.example/",
              "2030", "Seite|Kurz\nhttps://a.example/1|one\nhttps://a.example/2|two",
              "Archive", "Seite|Kurz\nhttps://a.example/3|old"));

  @Test
  void aWorkbooksHyperlinksCountAndItsEscapesAreUndone() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(file, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Links");
      List<String> texts =
          List.of("Alias", "URL", "Title", "a", "", "One_x000D_\ntwo", "b", "", "", "c", "", "");
      IntStream.range(0, texts.size()).forEach(n -> sheet.value(n / 3, n % 3, texts.get(n)));
      sheet.hyperlink(
          1, 1, new org.dhatim.fastexcel.HyperLink("https://a.example/1", "shop.example"));
      sheet.formula(2, 1, "HYPERLINK(\"https://a.example/2\",\"Here\")");
      sheet.formula(3, 1, "HYPERLINK(A1,\"Here\")");
    }
    Reply report = run(file.toByteArray(), "");
    assertThat(summary(report)).as(report.body()).isEqualTo("done 2 0 1");
    assertThat(visits("/a", "/b")).containsExactly("/1", "/2");
    assertThat(link("a")).contains("\"One two\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Ware|Seite|Kurz~",
        "Ware|Link|Kurz~",
        "Prices>https://shop.example/~~Ware|Seite|Kurz~",
        ""
      })
  void aHyperlinkThatReadsLikeAHeaderIsARow(String top) {
    String rows = top + "Tea|Link>https://a.example/1|tea~Jam|Website>https://a.example/2|jam";
    byte[] file = Workbooks.of(Map.of("Links", rows.replace('~', '\n')));
    assertThat(summary(run(file, "column.alias=3"))).isEqualTo("done 2 0 0");
    assertThat(visits("/tea", "/jam")).containsExactly("/1", "/2");
  }

  @Test
  void theTabWithMostLinksIsOfferedWithTheOthers() {
    Reply refusal = run(TABS, "");
    assertThat(refusal.text("parameter") + " " + refusal.text("tab")).isEqualTo("column.url 2030");
    assertThat(refusal.json().get("tabs").toString())
        .isEqualTo("[\"1 Notes\",\"2030\",\"Archive\"]");
    Reply unknown = run(TABS, "tab=4");
    assertThat(unknown.text("parameter") + unknown.text("detail"))
        .contains("tab", "1 Notes, 2030, Archive");
    // A node of an earlier release refuses a stored report with a field that it does not know.
    assertThat(
            Cell.database.number(
                "select count(*) from import_job where report::text || additions like"
                    + " '%\"tabs\"%'"))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({"2, 2030, one", "2030, 2030, one", "3, Archive, old", "archive, Archive, old"})
  void aTabGoesByItsNumberOrItsName(String tab, String name, String code) {
    Reply report = run(TABS, "column.url=Seite&column.alias=Kurz&tab=" + tab);
    assertThat(report.text("tab")).isEqualTo(name);
    assertThat(codes()).contains(code).hasSize(name.equals("2030") ? 2 : 1);
    new OpenApi(Cell.admin).check("GET", "/api/v1/imports/{id}", report);
  }

  @Test
  void theCommandLineTakesATab(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("plan.xlsx"), TABS);
    Map<String, String> shell = Terminal.against(Cell.one.keyless, Node.ADMIN_KEY);
    var run =
        Terminal.run(
                shell,
                "",
                "import",
                file,
                "--domain",
                host,
                "--tab",
                "Archive",
                "--column",
                "url=1",
                "--column",
                "alias=2")
            .expect(0);
    assertThat(run.err()).contains("Line 1 was read as the header");
    assertThat(codes()).containsExactly("old");
  }

  @Test
  void aRowThatAnEarlierReleasePassedOverGetsNoOtherRowsResult() {
    String file = "url,alias\na.example,one\na.example,two";
    String id = run(file, "").text("id");
    Cell.database.sql.update(
        "update import_result set results = (results::jsonb - 0)::json where job_id = ?::uuid", id);
    List<String> lines =
        Cell.admin.form("/api/v1/imports/" + id + "/sheet", file).body().lines().toList();
    assertThat(lines.get(1)).contains("not known").doesNotContain("/two");
    assertThat(lines.get(2)).contains("/two");
  }

  @Test
  void aLegendDoesNotHideTheTabOfLinks() {
    byte[] file =
        Workbooks.of(
            Map.of("Legend", "URL|Where it leads\nTitle|What it is", "Links", "URL\na.example"));
    Reply report = run(file, "");
    assertThat(report.text("tab") + " " + summary(report)).isEqualTo("Links done 1 0 0");
  }

  @Test
  void theSheetComesBackWithEachRowInItsPlaceAndTimesAsTimes() throws IOException {
    ByteArrayOutputStream made = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(made, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Links");
      sheet.value(1, 0, "Talks");
      sheet.value(2, 0, "URL");
      sheet.value(2, 1, "At");
      sheet.value(3, 0, "a.example/1");
      sheet.value(3, 1, 14.5 / 24);
      sheet.style(3, 1).format("h:mm AM/PM").set();
      sheet.value(6, 0, "a.example/2");
      sheet.value(6, 1, 1.5 + 5 / 86_400.0);
      sheet.style(6, 1).format("[h]:mm:ss").set();
    }
    assertThat(problems(run(made.toByteArray(), "column.alias=At")))
        .hasSize(2)
        .allMatch(text -> text.contains("as text"));
    String path = "/api/v1/imports/" + run(made.toByteArray(), "").text("id") + "/sheet?format=";
    Function<String, Reply> back =
        format ->
            Cell.admin
                .send(
                    "POST",
                    path + format,
                    "application/octet-stream",
                    HttpRequest.BodyPublishers.ofByteArray(made.toByteArray()))
                .expect(200);
    assertThat(back.apply("csv").body().replaceAll("[\"\uFEFF]|http.*?,", "").lines())
        .containsExactly(
            ",,,,",
            "Talks,,,,",
            "URL,At,Short URL,Result,Reason",
            "a.example/1,14:30,imported,",
            ",,,,",
            ",,,,",
            "a.example/2,36:00:05,imported,");
    List<String> rows = new ArrayList<>();
    new Workbook(() -> new ByteArrayInputStream(back.apply("xlsx").raw().body()), Reading.UNAIDED)
        .read(row -> rows.add(row.line() + " " + row.source().get(1)));
    assertThat(rows).containsExactly("4 14:30", "7 36:00:05");
  }
}
