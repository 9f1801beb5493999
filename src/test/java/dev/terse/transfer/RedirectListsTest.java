package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Importer;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists of redirects, as web servers and people write them. */
@Slow
class RedirectListsTest extends OnOwnDomain {
  @Test
  void netlifyRulesThatTerseCannotKeepAreRejected() {
    imports(
        """
        # comment
        /caf%C3%A9  https://a.example/1  302!  # forced
        /docs    https://a.example/d
        /docs/*  https://a.example/d/:splat
        /docs/shadowed  https://a.example/never
        /find/*  https://a.example/s?q=:splat  302
        /proxy   https://a.example/p  200
        /de      https://a.example/de  302  Country=de
        /u/:name https://a.example/:name
        /local   /page
        """,
        "Netlify done 3 1 5");
    assertThat(visits("/caf%C3%A9?a=1", "/docs/shadowed", "/find/x", "/proxy"))
        .containsExactly("/1?a=1", "/d/shadowed", "/s?q=x", "404");
    assertThat(visitor.get("/docs").status()).isEqualTo(301);
  }

  @Test
  void anNginxMapGivesItsPlainEntries() {
    imports(
        """
        map $http_upgrade $connection { default upgrade; '' close; }
        map $request_uri $to {
          hostnames; default "";
          /a https://a.example/1#top; "/b/c"
            'https://a.example/2;x'; # comment
          ~*^/old https://a.example/3;
          /v https://a.example${request_uri};
          /w https://a.example/6;
        }
        """,
        "nginx done 3 0 2");
    assertThat(visits("/A", "/b/c")).containsExactly("/1#top", "/2;x");
    assertThat(
            warnings(
                run(
                    "map $arg_id $x { 5 https://a.example/; }\n"
                        + "map $uri $y { /f https://a.example/; }",
                    "")))
        .anyMatch(text -> text.contains("line 1"));
    imports("/d https://a.example/4;\n/e https://a.example/5;\n", "nginx done 2 0 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          /x /y;~/a https://a.example/1;~/z page.html; => nginx done 1 0 2
          hostnames;~/x /y;~/a "https://a.example/1"; => nginx done 1 0 1
          /x https://a.example/x~/a https://a.example/1; => nginx done 1 0 1
          /x page.html~/a https://a.example/1~/b https://a.example/2;~/z www.a.example => Netlify done 2 0 2
          Our redirects~/a https://a.example/1~/b https://a.example/2 => Netlify done 2 0 1
          from\tto~/a\thttps://a.example/1~/b\thttps://a.example/2 => spreadsheet done 2 0 0
          from, to~/a, https://a.example/1~/b, page.html => spreadsheet done 1 0 1
          """)
  void theWholeSampleDecidesTheLayoutAndAPathIsNoHost(String file, String expected) {
    imports(file.replace('~', '\n'), expected);
    assertThat(visits("/a", "/x", "/z")).containsExactly("/1", "404", "404");
  }

  @Test
  void aSplatThatCannotBeExpressedLeavesItsCodeAndIsReported() {
    Reply report =
        run(
            """
            /help    https://a.example/faq
            /help/*  https://a.example/articles/:splat
            /news/*  https://a.example/press
            /news/1  https://a.example/never
            /old/*   /help/:splat
            https://www.other.test/* https://a.example/:splat 301!
            """,
            "");
    assertThat(visits("/help", "/help/x", "/news", "/news/1", "/old"))
        .containsExactly("/faq", "404", "/press", "404", "/faq");
    assertThat(problems(report))
        .map(text -> text.substring(0, 20))
        .containsExactly("2 The paths below /h", "4 The rule never app", "6 The rule is for a ");
    assertThat(warnings(report)).anyMatch(text -> text.contains("/help (line 1), /news (line 3)"));
  }

  @ParameterizedTest
  @CsvSource({
    "/* https://a.example/lost, /lost",
    "/* https://a.example/site/:splat 302, /site/x/y",
    "default https://a.example/lost;, /lost"
  })
  void theRuleForAllOtherPathsIsTheDomainsNotFoundUrl(String rule, String expected) {
    assertThat(new Importer(Cell.one.as("manager", Cell.word())).run(rule, "domain=" + host).body())
        .contains("only an admin");
    assertThat(summary(run(rule, ""))).isEqualTo("done 1 0 0");
    assertThat(summary(run(rule, ""))).isEqualTo("done 0 1 0");
    assertThat(visits("/x/y")).containsExactly(expected);
    assertThat(codes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "source,dest,status",
        "from,to,code",
        "old_url,new_url,type",
        "Source URL,Target URL,Status",
        "Redirect from,Redirect to,Status",
        "Original URL,Redirect to,Status"
      })
  void knowsTheUsualPairsOfHeaders(String header) {
    imports(
        header
            + "\n"
            + "https://s.test/a.html,https://a.example/1,301\n"
            + "/b/,https://a.example/2,302\n"
            + "/c/*,https://a.example/3,301\n/d/:id,https://a.example/4,301",
        "spreadsheet done 2 0 2");
    assertThat(visits("/a.html", "/b")).containsExactly("/1", "/2");
    assertThat(visitor.get("/a.html").status()).isEqualTo(header.endsWith("type") ? 302 : 301);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Destination URL,Source",
        "URL,Source",
        "Destination,From",
        "Target,Source,Medium"
      })
  void halfOfAPairIsNoCode(String header) {
    assertThat(
            run(header + "\na.example,mail", "dryRun=true").json().get("columns").propertyNames())
        .containsExactly("url");
  }
}
