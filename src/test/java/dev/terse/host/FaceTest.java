package dev.terse.host;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Reply;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A domain's settings, and what its visitors see of them. */
class FaceTest {
  private final String host = word() + ".example";
  private final String domain = "/api/v1/domains/" + host;
  private final Client visitor = Cell.browser.with("Host", host);

  FaceTest() {
    admin
        .post(
            "/api/v1/domains",
            "{'host':'%s','name':'Shop <b>','contact':'help@example.com'}".formatted(host))
        .expect(201);
  }

  private String link(String fields) {
    return "/" + Cell.link("'domain':'" + host + "'," + fields);
  }

  @Test
  void everyPageOfAVisitHasTheDomainsFace() throws IOException {
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB), "png", png);
    admin
        .send(
            "PUT",
            domain + "/logo",
            "image/png",
            HttpRequest.BodyPublishers.ofByteArray(png.toByteArray()))
        .expect(204);
    String share =
        admin
            .post("/api/v1/shares", "{'filter':{'domain':'%s'},'name':'n'}".formatted(host))
            .text("url");
    for (String path :
        List.of(
            "/none",
            link("'expiresAt':'2020-01-01T00:00Z'"),
            link("'password':'secret'"),
            link("'confirm':true"),
            link("'title':'t'") + "+",
            URI.create(share).getPath())) {
      String page = visitor.get(path).body();
      assertThat(page)
          .as(path)
          .contains("Shop &lt;b&gt;", "href=\"mailto:help@example.com\"")
          .doesNotContain("Terse", "icon.svg");
      Reply logo =
          visitor.get(page.replaceFirst("(?s).*?<img [^>]*src=\"(.*?)\".*", "$1")).expect(200);
      assertThat(logo.header("Content-Type")).isEqualTo("image/png");
      assertThat(logo.header("Set-Cookie")).isNull();
    }
    Cell.withinTwoSeconds(
        () ->
            assertThat(Cell.two.browser.with("Host", host).get("/none").body())
                .contains("/logo/" + host));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          de-AT,de;q=0.9,en;q=0.8 | de | nicht mehr verfügbar
          nl,fr;q=0.5,en;q=0.4    | fr | n’est plus disponible
          en;q=0.5,PT-br          | pt | não está mais
          es-419                  | es | ya no está
          ja                      | ja | 利用できなくなりました
          zh-Hans-CN              | zh | 此链接已失效
          de;q=0,nl               | en | This link is gone
          ";q=,=                  | en | This link is gone
          "de                     | en | This link is gone
          ;;q=x,*                 | en | This link is gone
          """)
  void aPageIsInTheVisitorsLanguage(String accepted, String language, String words) {
    Reply page =
        visitor
            .with("Accept-Language", accepted)
            .get(link("'expiresAt':'2020-01-01T00:00Z'"))
            .expect(410);
    assertThat(page.body()).contains("<html lang=\"" + language + "\"", words);
    assertThat(page.header("Content-Language")).isEqualTo(language);
  }

  @Test
  void everyTranslationHasEveryTextWithItsValues() throws IOException {
    Map<String, Map<Object, Boolean>> valuesByFile = new HashMap<>();
    try (Stream<Path> files = Files.list(Path.of("src/main/resources/translations"))) {
      for (Path file : files.toList()) {
        Properties texts = new Properties();
        texts.load(new StringReader(Files.readString(file)));
        assertThat(texts.values()).noneMatch(text -> text.toString().contains("'"));
        valuesByFile.put(
            file.toString(),
            texts.entrySet().stream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey, text -> text.getValue().toString().contains("{0}"))));
      }
    }
    assertThat(valuesByFile).hasSize(7);
    assertThat(Set.copyOf(valuesByFile.values())).hasSize(1);
  }

  @Test
  void aBlockedLinkSaysThatItWasUnsafe() {
    String unsafe = word() + ".example";
    String path = "/" + admin.shorten("{'url':'%s','domain':'%s'}".formatted(unsafe, host));
    admin.post("/api/v1/blocked-hosts", "{'host':'" + unsafe + "'}").expect(201);
    assertThat(visitor.get(path).expect(410).body())
        .contains("taken down as unsafe")
        .doesNotContain(unsafe);
    assertThat(visitor.with("Accept", "*/*").get(path).expect(410).body())
        .contains("problem:gone", "unsafe");
  }

  @Test
  void theFallbackGetsThePathThatWasNotFound() {
    admin.patch(domain, "{'notFoundUrl':'https://old.example/{path}?from={path}'}").expect(200);
    assertThat(visitor.get("/a/b%20c&d").location())
        .isEqualTo("https://old.example/a/b%20c&d?from=a%2Fb%20c%26d");
    visitor.get("/a/..%2F..%2Fadmin").expect(400);
    admin.patch(domain, "{'notFoundUrl':'https://old.example/missing'}").expect(200);
    assertThat(visitor.get("/a").location()).isEqualTo("https://old.example/missing");
  }

  @Test
  void onlyAnAdminReadsTheOwnersAndAChangeIsAudited() {
    admin.patch(domain, "{'owners':['backend','backend']}").expect(200);
    assertThat(admin.get(domain).json().get("owners")).hasToString("[\"backend\"]");
    Client viewer = Cell.one.as("viewer", word());
    assertThat(viewer.get(domain).body() + viewer.get("/api/v1/domains").body())
        .contains(host)
        .doesNotContain("owners");
    assertThat(admin.patch(domain, "{'owners':null,'contact':null}").body())
        .contains("Shop")
        .doesNotContain("owners", "contact");
    assertThat(admin.get("/api/v1/audit?action=domain").each("subject"))
        .contains(host + " is limited to 1 owner", host + " is open to every owner");
  }

  @Test
  void aBadSettingIsNamedAndChangesNothing() {
    String before = admin.get(domain).body();
    for (String field :
        List.of(
            "'owners':'backend'",
            "'owners':['']",
            "'owners':[null]",
            "'owners':[" + "'a',".repeat(1000) + "'a']",
            "'private':'yes'",
            "'staffOnly':1",
            "'name':'a\\nb'",
            "'name':'" + "n".repeat(101) + "'",
            "'contact':'javascript:alert(1)'",
            "'contact':'http://example.com'",
            "'contact':'a@example.com?bcc=b@example.com'",
            "'notFoundUrl':'https://{path}.example/'",
            "'notFoundUrl':'http://" + host + "/{path}'")) {
      assertThat(
              admin
                  .patch(domain, "{'rootUrl':'a.example'," + field + "}")
                  .expect(400)
                  .text("field"))
          .isEqualTo(field.split("'", 3)[1]);
    }
    assertThat(admin.get(domain).body()).isEqualTo(before);
  }
}
