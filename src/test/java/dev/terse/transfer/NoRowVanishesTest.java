package dev.terse.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Workbooks;
import dev.terse.transfer.file.columns.Layout;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a file's rows hold, each has one result, and the report's counts add up to them. */
@Slow
class NoRowVanishesTest extends OnOwnDomain {
  private static final int FILES = 6;

  /** Many of these look like a header, a rule of another layout, or nothing. */
  private static final List<String> DESTINATIONS =
      List.of(
          "https://a.example/#",
          "https://a.example/?n=#",
          "a.example/#",
          "/c1",
          "/c2",
          "page.html",
          "Link",
          "url",
          "0",
          "https://a.example/1");

  private static final List<String> CODES =
      List.of("c#", "c#", "c#", "c1", "c2", "C1", "code", "a%20b", "api/#", "c#/*");

  /** How each layout writes a file, with CODE and URL in a row. */
  private record Form(Layout layout, String start, String row, String between, String end) {
    Form(Layout layout, String start, String row) {
      this(layout, start, row, "\n", "");
    }
  }

  static Stream<Form> forms() {
    return Stream.of(
        new Form(Layout.TERSE, "code,url,ignoreCase,visitsSpent\n", "CODE,URL,true,0"),
        new Form(Layout.SHLINK, "shortCode,shortUrl,longUrl\n", "CODE,https://s.test/CODE,URL"),
        new Form(
            Layout.SHLINK,
            "{\"shortUrls\":{\"data\":[",
            "{\"shortCode\":\"CODE\",\"shortUrl\":null,\"longUrl\":\"URL\"}",
            ",",
            "]}}"),
        new Form(
            Layout.YOURLS,
            "CREATE TABLE yourls_url;\nINSERT INTO yourls_url VALUES ",
            "('CODE','URL','',NULL,'',0)",
            ",\n",
            ";"),
        new Form(Layout.DUB, "Short link,Destination URL,Archived\n", "https://s.test/CODE,URL,No"),
        new Form(
            Layout.KUTT,
            "{\"data\":[",
            "{\"address\":\"CODE\",\"items\":[],\"target\":\"URL\"}",
            ",",
            "]}"),
        new Form(Layout.BITLY, "Link,Destination URL,Engagements\n", "s.test/CODE,URL,1"),
        new Form(Layout.REBRANDLY, "id;shortUrl;destination\n", "1;s.test/CODE;URL"),
        new Form(
            Layout.POLR,
            "",
            "INSERT INTO links (short_url, long_url, is_disabled) VALUES ('CODE','URL',0);"),
        new Form(
            Layout.CHHOTO,
            "[",
            "{\"shortlink\":\"CODE\",\"longlink\":\"URL\",\"hits\":1}",
            ",",
            "]"),
        new Form(Layout.GOLINK, "", "{\"Short\":\"CODE\",\"Long\":\"URL\",\"Owner\":\"o\"}"),
        new Form(Layout.NETLIFY, "# Redirects\n", "/CODE URL"),
        new Form(Layout.NGINX, "", "/CODE URL;"),
        new Form(Layout.NGINX, "map $uri $to {\n", "/CODE URL", "\n", "\n}"),
        new Form(Layout.SPREADSHEET, "Our links\n\nAlias\tURL\n", "CODE\tURL"),
        new Form(Layout.SPREADSHEET, "from,to\n", "/CODE,URL"),
        new Form(Layout.SPREADSHEET, "Alias|URL\n", "CODE|URL"),
        new Form(Layout.SPREADSHEET, "Alias|Seite\n", "CODE|Link>URL"));
  }

  @Test
  void everyLayoutIsTried() {
    assertThat(forms().map(Form::layout)).contains(Layout.values());
  }

  @ParameterizedTest
  @MethodSource("forms")
  void theCountsAddUpToTheRows(Form form) {
    for (int seed = 0; seed < FILES; seed++) {
      Random random = new Random(31L * seed + form.row.hashCode());
      int rows = 1 + random.nextInt(12);
      String text =
          IntStream.range(0, rows)
              .mapToObj(n -> row(form, random))
              .collect(Collectors.joining(form.between, form.start, form.end));
      byte[] file =
          form.row.contains("|") ? Workbooks.of(Map.of("Links", text)) : text.getBytes(UTF_8);
      Reply report = run(file, "dryRun=" + (seed % 3 == 0) + "&update=" + (seed % 3 == 2));
      assertThat(report.text("layout") + " " + report.text("state"))
          .as(text)
          .isEqualTo(form.layout.label() + " done");
      long counted =
          Stream.of("imported", "updated", "skipped", "rejected")
              .mapToLong(name -> report.json().get(name).asLong())
              .sum();
      long listed =
          Cell.admin.get("/api/v1/imports/" + report.text("id") + "/rows").body().lines().count()
              - 1;
      assertThat(List.of(counted, listed, report.json().get("rows").asLong()))
          .as(text)
          .containsOnly((long) rows);
    }
  }

  private static String row(Form form, Random random) {
    String row =
        form.row
            .replace("CODE", CODES.get(random.nextInt(CODES.size())))
            .replace("URL", DESTINATIONS.get(random.nextInt(DESTINATIONS.size())))
            .replace("#", Integer.toString(random.nextInt(30)));
    return random.nextInt(4) == 0 ? "\n" + row : row;
  }
}
