package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Importer;
import dev.terse.testing.Reply;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Imports onto a domain that belongs to one test. */
abstract class OnOwnDomain {
  final String host = Cell.word() + ".test";
  final Client visitor = Cell.browser.with("Host", host);

  OnOwnDomain() {
    Cell.admin.post("/api/v1/domains", "{'host':'" + host + "'}").expect(201);
  }

  /** Imports onto this test's own domain. */
  Reply run(String file, String query) {
    return run(file.getBytes(UTF_8), query);
  }

  Reply run(byte[] file, String query) {
    return new Importer(Cell.admin).run(file, "domain=" + host + "&" + query);
  }

  void imports(String file, String expected) {
    Reply report = run(file, "");
    assertThat(report.text("layout") + " " + summary(report)).as(report.body()).isEqualTo(expected);
  }

  String link(String code) {
    return Cell.admin.get("/api/v1/links/" + code + "?domain=" + host).expect(200).body();
  }

  /** Each path's destination without its start, or else its status. */
  List<String> visits(String... paths) {
    return Stream.of(paths)
        .map(visitor::get)
        .map(
            reply ->
                reply.location() == null
                    ? "" + reply.status()
                    : reply.location().replace("https://a.example", ""))
        .toList();
  }

  static List<String> warnings(Reply report) {
    return report.json().get("warnings").valueStream().map(JsonNode::asString).toList();
  }

  /** The cause of each rejection, after its line. */
  static List<String> problems(Reply report) {
    return report
        .json()
        .get("problems")
        .valueStream()
        .map(problem -> problem.get("line") + " " + problem.get("detail").asString())
        .toList();
  }

  /** The first code of each link on the domain. */
  List<String> codes() {
    return Cell.admin.get("/api/v1/links?domain=" + host).each("code");
  }
}
