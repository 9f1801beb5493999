package dev.terse.cli.check;

import dev.terse.cli.client.Api;
import dev.terse.cli.client.Failure;
import dev.terse.cli.client.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Tags the links that a check found broken. A bulk edit adds the tag on the server, so the link's
 * other tags and other people's changes are kept.
 */
record BrokenTag(Api api, Session session) {
  private static final String TAG = "broken";

  /** Returns how many links got the tag. Names on standard error each that the server refused. */
  long add(List<ListedLink> links, Map<String, Verdict> verdicts) throws IOException {
    List<JsonNode> named = new ArrayList<>();
    for (ListedLink link : links) {
      if (link.isBroken(verdicts) && !link.hasTag(TAG) && isStillBroken(link, verdicts)) {
        named.add(Api.fields("code", link.text("code"), "domain", link.text("domain")));
      }
    }
    if (named.isEmpty()) {
      return 0;
    }
    JsonNode edit = Api.fields("links", named, "change", Api.fields("addTags", List.of(TAG)));
    String id = api.post("/api/v1/edits", edit).path("id").asString();
    JsonNode report;
    try {
      report = api.follow("/api/v1/edits/" + id, "linksDone", "matched", "links");
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new Failure(Failure.REFUSED, "The check was interrupted.");
    }
    for (JsonNode problem : report.path("problems")) {
      String line = problem.path("code").asString() + " was not tagged: ";
      session.err().println(Session.printable(line + problem.path("detail").asString()));
    }
    if (!report.path("state").asString().equals("done")) {
      throw new Failure(Failure.REFUSED, report.path("detail").asString("The edit was cancelled."));
    }
    return report.path("changed").asLong();
  }

  /** Visiting takes minutes, in which somebody may have repaired or erased the link. */
  private boolean isStillBroken(ListedLink link, Map<String, Verdict> verdicts) throws IOException {
    String path = Api.linkPath(link.text("code"), "", Api.fields("domain", link.text("domain")));
    try {
      return new ListedLink(api.get(path)).isBroken(verdicts);
    } catch (Failure failure) {
      if (failure.is(404, "") || failure.is(410, "")) {
        return false;
      }
      throw failure;
    }
  }
}
