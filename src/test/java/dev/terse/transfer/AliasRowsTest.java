package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A row that leads to another code becomes an added code of that link. */
@Slow
class AliasRowsTest extends OnOwnDomain {
  /** A tilde ends a line, and an at sign stands for the domain's address. */
  private String file(String rows) {
    return rows.replace('~', '\n').replace("@", "https://" + host);
  }

  private Reply runAs(Client client, String rows, String query) {
    return new Importer(client).run(file(rows), "domain=" + host + "&" + query);
  }

  @Test
  void aChainInAnyOrderIsOneLinkAndADryRunSaysSo() {
    String rows =
        "url,alias~@/second,third~/first/,second~@/ping,pong~@/pong,ping~@/self,self~@/none,lost~@/lost,more~"
            + "nonsense,~".repeat(3200)
            + "a.example/1,first~@/FIRST,second~a.example/2,other~@/first,other";
    Reply dry = runAs(Cell.admin, rows, "dryRun=true");
    assertThat(codes()).isEmpty();
    Reply real = runAs(Cell.admin, rows, "");
    assertThat(summary(real)).isEqualTo("done 4 1 3206").isEqualTo(summary(dry));
    assertThat(problems(real)).isEqualTo(problems(dry));
    assertThat(problems(real).subList(0, 3)).allMatch(text -> text.contains("loop"));
    assertThat(problems(real).subList(3, 5))
        .allMatch(text -> text.contains("has exactly that code"));
    assertThat(codes()).containsExactlyInAnyOrder("first", "other");
    assertThat(visits("/third", "/second", "/other", "/ping"))
        .containsExactly("/1", "/1", "/2", "404");
    List<String> sheet =
        Cell.admin
            .form("/api/v1/imports/" + real.text("id") + "/sheet", file(rows))
            .body()
            .lines()
            .toList();
    assertThat(sheet.get(1)).contains("/third\",\"imported");
    assertThat(sheet.get(3208)).contains("/first\",\"imported");
    assertThat(summary(runAs(Cell.admin, rows, ""))).isEqualTo("done 0 5 3206");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          url,alias~@/first?a=1,new => such as a query
          url,alias~@/first#top,new => such as a query
          url,alias~@/first+,new => more than a code
          url,alias~@/first/below,new => has exactly that code
          url,alias~@/first!,new => has exactly that code
          url,alias~@/gone,new => deleted
          url,title~@/first,New => own short links
          url,alias,domain~@/first,new,localhost => another domain
          url,alias,password~@/first,new,sesame => Password
          url,alias,expires~@/first,new,2090-01-01 => Expires
          url,alias,max visits~@/first,new,1 => Visit limit
          url,alias,status~@/first,new,disabled => Disabled
          url,alias,deleted~@/first,new,true => is deleted
          """)
  void anyOtherRowThatLeadsToAShortLinkIsRejected(String rows, String cause) {
    imports(
        "url,alias,forwardPath,deleted\na.example/1,first,true,\na.example/2,gone,,true",
        "spreadsheet done 2 0 0");
    assertThat(problems(runAs(Cell.admin, rows, ""))).singleElement().asString().contains(cause);
    assertThat(visits("/new")).containsExactly("404");
  }

  @Test
  void onlySomebodyWhoMayEditTheLinkAddsACode() {
    Client owner = Cell.one.as("editor", Cell.word());
    runAs(owner, "url,alias~a.example/1,first", "");
    for (String query : List.of("dryRun=true", "")) {
      assertThat(
              problems(runAs(Cell.one.as("member", Cell.word()), "url,alias~/first,theirs", query)))
          .containsExactly(
              "2 The row leads to the code first, whose link belongs to another owner.");
    }
    assertThat(summary(runAs(owner, "url,alias~/first,own", ""))).isEqualTo("done 1 0 0");
    assertThat(visits("/own", "/theirs")).containsExactly("/1", "404");
  }

  @Test
  void aLinkTakesNoMoreCodesThanItsLimit() {
    String rows =
        IntStream.range(0, 22)
            .mapToObj("~/first,code%d"::formatted)
            .collect(Collectors.joining("", "url,alias~a.example,first", ""));
    Reply report = runAs(Cell.admin, rows, "");
    assertThat(summary(report)).isEqualTo("done 20 0 3");
    assertThat(problems(report)).allMatch(text -> text.contains("20 codes"));
  }

  @Test
  void aFileHasALimitOfSuchRows() {
    Reply report = runAs(Cell.admin, "url,alias" + "~/none,a".repeat(10_001), "dryRun=true");
    assertThat(summary(report)).isEqualTo("done 0 0 10001");
    assertThat(Cell.admin.get("/api/v1/imports/" + report.text("id") + "/rows").body().lines())
        .filteredOn(line -> line.contains("over 10,000 rows"))
        .hasSize(1);
  }
}
