package dev.terse.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What other programs are set up from: ShareX's file, and the OpenAPI document. */
@Slow
class ClientsTest {
  private static Optional<JsonNode> shareXFile(String name, String role) {
    Login admin = Login.of(Cell.one.keyless, Node.ADMIN_KEY);
    String issued =
        admin
            .post("/app/admin/keys", "name=" + name + "&role=" + role)
            .expect(303)
            .cookie("terse_issued");
    String page =
        admin
            .client()
            .with("Cookie", admin.client().headers().get("Cookie") + "; " + issued)
            .get("/app/admin/keys")
            .body();
    assertThat(page).contains("Copy this key");
    return Pattern.compile("href=\"data:[^,]+,(.+?)\" download=\"terse.sxcu\"")
        .matcher(page)
        .results()
        .findAny()
        .map(link -> JsonMapper.shared().readTree(Base64.getDecoder().decode(link.group(1))));
  }

  @Test
  void theRequestThatShareXsFileDescribesMakesALinkWithTheNewKey() {
    String name = Cell.word();
    JsonNode file = shareXFile(name, "creator").orElseThrow();
    assertThat(file.path("DestinationType").asString()).isEqualTo("URLShortener");
    assertThat(file.path("RequestMethod").asString()).isEqualTo("POST");
    assertThat(file.path("Body").asString()).isEqualTo("FormURLEncoded");
    assertThat(file.path("Arguments")).hasToString("{\"url\":\"{input}\"}");
    Client shareX =
        new Client(
            file.path("RequestURL").asString(),
            JsonMapper.shared().readerForMapOf(String.class).readValue(file.path("Headers")));

    String url = Cell.url();
    JsonNode made = shareX.form("", "url=" + url).expect(201).json();
    assertThat(made.path("owner").asString()).isEqualTo(name);
    assertThat(new Client(fill(file.path("URL"), made), Cell.browser.headers()).get("").location())
        .isEqualTo(url);
    assertThat(fill(file.path("ErrorMessage"), shareX.form("", "url=").json()))
        .isEqualTo("url is required.");
  }

  private static String fill(JsonNode placeholder, JsonNode answer) {
    return answer.path(placeholder.asString().replaceAll("\\{json:(\\w+)}", "$1")).asString();
  }

  @Test
  void aKeyThatCannotShortenGetsNoFile() {
    assertThat(shareXFile(Cell.word(), "viewer")).isEmpty();
  }

  @Test
  void everyParameterInTheOpenApiDocumentHasAType() {
    JsonNode paths = Cell.admin.get("/api/openapi.json").json().path("paths");
    assertThat(paths.findValues("parameters").stream().flatMap(JsonNode::valueStream))
        .hasSizeGreaterThan(100)
        .filteredOn(each -> !each.path("schema").has("type") && !each.path("schema").has("$ref"))
        .isEmpty();
    JsonNode importing = paths.path("/api/v1/imports").at("/post/parameters");
    assertThat(importing.findValuesAsString("name"))
        .contains("column.alias", "column.url", "column.title")
        .doesNotHaveDuplicates();
    assertThat(importing.findValues("enum").toString()).contains("\"dmy\"", "\"shlink\"");
  }
}
