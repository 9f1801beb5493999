package dev.terse.cli.check;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.terse.cli.check.Verdict.Result;
import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.EveryCell;
import dev.terse.cli.client.Failure;
import dev.terse.cli.client.Filters;
import dev.terse.platform.outbound.Outbound;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.util.InetAddressSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "check",
    description = "Visit the links' destinations from here, and report the broken and moved ones.",
    exitCodeList = {
      "0:No destination is broken",
      "1:A destination is broken, or the server refused",
      "2:Wrong usage",
      "3:The server is unavailable, or this machine seems to be offline"
    })
public final class CheckCommand extends Action {
  /** So many links are read, visited, reported and tagged before the next ones are read. */
  private static final int BATCH = 250;

  @Mixin Filters filters = new Filters();
  @Mixin EveryCell cells = new EveryCell();

  @Option(names = "--tag-broken", description = "Add the tag 'broken' to the broken links.")
  boolean tagBroken;

  @Option(
      names = "--allow",
      split = ",",
      paramLabel = "<range>",
      description = "Addresses to visit although they are not public, such as 10.0.0.0/8.")
  List<String> allowed = new ArrayList<>();

  @Option(
      names = "--pause",
      paramLabel = "<seconds>",
      description = "The time between two requests to one host. Default: 1.")
  double pause = 1;

  @Option(
      names = "--timeout",
      paramLabel = "<seconds>",
      description = "How long to wait for one answer. Default: 15.")
  double timeout = 15;

  @Option(names = "--quiet", description = "Print only broken destinations and errors.")
  boolean quiet;

  private final Map<Result, Long> counts = new EnumMap<>(Result.class);
  private long checked;
  private long tagged;
  private int taggingExitCode;
  private int visitedInBatch;

  @Override
  public Integer call() throws IOException {
    Duration longest = seconds("--timeout", timeout, 0.1);
    Duration between = seconds("--pause", pause, 0);
    InetAddressSet ranges = ranges();
    // Java would remember a failed lookup, but not whether the failure was only temporary.
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    try (DestinationChecker checker =
        new DestinationChecker(Outbound.client(ranges), new HostQueues(between), longest)) {
      int exitCode = cells.each(session(), cell -> checkCell(cell, checker));
      if (!quiet && (exitCode == 0 || checked > 0)) {
        warn(summary());
      }
      if (checker.seemsOffline()) {
        warn("At some point no site answered. This machine may be offline, so check again later.");
        return Failure.UNAVAILABLE;
      }
      int found = counts.containsKey(Result.BROKEN) ? Failure.REFUSED : 0;
      return Math.max(found, Math.max(exitCode, taggingExitCode));
    }
  }

  private void checkCell(Api cell, DestinationChecker checker) throws IOException {
    long total = 0;
    long done = 0;
    String cursor = "";
    do {
      var paging = Api.fields("limit", BATCH, "cursor", cursor, "total", done == 0 ? true : null);
      JsonNode page = cell.get("/api/v1/links" + filters.query(paging));
      checkBatch(cell, page.path("items").valueStream().map(ListedLink::new).toList(), checker);
      total = page.path("total").asLong(total);
      done += page.path("items").size();
      cursor = page.path("nextCursor").stringValue("");
      if (!quiet && !cursor.isEmpty()) {
        warn("%,d of %,d links are checked.".formatted(done, total));
      }
    } while (!cursor.isEmpty());
  }

  private void checkBatch(Api cell, List<ListedLink> links, DestinationChecker checker)
      throws IOException {
    Set<String> urls = links.stream().flatMap(ListedLink::urlsToVisit).collect(toSet());
    visitedInBatch = 0;
    Map<String, Verdict> verdicts = checker.check(urls, () -> advanceBar(urls.size()));
    links.forEach(link -> link.findings(verdicts).forEach(finding -> report(link, finding)));
    checked += links.size();
    if (tagBroken) {
      try {
        tagged += new BrokenTag(cell, session()).add(links, verdicts);
      } catch (Failure failure) {
        warn("Tagging failed, and the check goes on. " + failure.getMessage());
        taggingExitCode = Math.max(taggingExitCode, failure.exitCode());
      }
    }
  }

  private synchronized void advanceBar(int total) {
    if (!quiet) {
      session().progress(++visitedInBatch, total, "destinations");
    }
  }

  private void report(ListedLink link, ListedLink.Finding finding) {
    Verdict verdict = finding.verdict();
    counts.merge(verdict.result(), 1L, Long::sum);
    if (quiet ? verdict.result() != Result.BROKEN : verdict.result() == Result.OK) {
      return;
    }
    String result = Verdict.label(verdict.result());
    ObjectNode fields = Api.fields("result", result, "reason", Verdict.label(verdict.reason()));
    Stream.of("shortUrl", "code", "domain").forEach(name -> fields.put(name, link.text(name)));
    fields.setAll(Api.fields("field", finding.field(), "url", finding.url()));
    fields.setAll(Api.fields("movedTo", verdict.movedTo(), "detail", verdict.detail()));
    String url = Objects.toString(finding.url(), "");
    String outcome = Objects.toString(verdict.movedTo(), verdict.detail());
    print(fields, result, link.text("shortUrl"), finding.field(), url, outcome);
  }

  private String summary() {
    String results =
        Stream.of(Result.values())
            .map(each -> "%,d %s".formatted(counts.getOrDefault(each, 0L), Verdict.label(each)))
            .collect(joining(", "));
    return "Links checked: %,d. Destinations: %s.".formatted(checked, results)
        + (tagBroken ? " Links newly tagged: %,d.".formatted(tagged) : "");
  }

  private static Duration seconds(String flag, double value, double least) {
    if (!(value >= least && value <= 600)) {
      throw new Failure(Failure.USAGE, flag + " must be from " + least + " to 600 seconds.");
    }
    return Duration.ofMillis(Math.round(value * 1000));
  }

  private InetAddressSet ranges() {
    InetAddressSet ranges = new InetAddressSet();
    for (String range : allowed) {
      Failure wrong =
          new Failure(
              Failure.USAGE,
              "--allow takes IP addresses or ranges such as 10.0.0.0/8, and not " + range + ".");
      // Jetty would look a name up, and allow whatever it leads to.
      if (NetUtil.createByteArrayFromIpAddressString(range.split("/", 2)[0]) == null) {
        throw wrong;
      }
      try {
        ranges.add(range);
      } catch (IllegalArgumentException malformed) {
        throw wrong;
      }
    }
    return ranges;
  }
}
