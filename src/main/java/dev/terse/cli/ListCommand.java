package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.Filters;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "List links: short URL, clicks, state and destination.")
final class ListCommand extends Action {
  @Mixin Filters filters = new Filters();

  @Option(names = "--sort", description = "newest (default) or clicks.")
  String sort = "newest";

  @Option(names = "--limit", description = "How many at most. Default: 50.")
  int limit = 50;

  @Override
  public Integer call() throws IOException {
    int left = limit;
    String cursor = "";
    do {
      var paging = Api.fields("sort", sort, "limit", Math.min(left, 1000), "cursor", cursor);
      JsonNode page = api().get("/api/v1/links" + filters.query(paging));
      page.path("items").forEach(link -> printFields(link, "shortUrl", "clicks", "state", "url"));
      left -= page.path("items").size();
      cursor = page.path("nextCursor").stringValue("");
    } while (left > 0 && !cursor.isEmpty());
    return 0;
  }
}
