package dev.terse.click;

import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import dev.terse.testing.Workbooks;
import dev.terse.transfer.file.SourceRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Holds reports and statistics to clicks that the test counts by itself. */
@Slow
class ReportTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private final String tag = word();

  private record Link(String shortUrl, String owner, List<String> tags, String source) {}

  private record Click(Link link, Instant at, boolean scan) {}

  private Link link(String owner, String moreTag, String query, String source) {
    String shortUrl =
        Cell.one
            .as("editor", owner)
            .post(
                "/shorten",
                "{'url':'a.example/?%s','title':'=T','tags':['%s','%s']}"
                    .formatted(query, tag, moreTag))
            .expect(201)
            .text("shortUrl");
    return new Link(shortUrl, owner, List.of(tag, moreTag), source);
  }

  private static Map<String, String> items(JsonNode report) {
    return report
        .get("items")
        .valueStream()
        .collect(
            Collectors.toMap(
                item -> item.get("name").asString(),
                item -> item.get("clicks") + "/" + item.get("previousClicks")));
  }

  @Test
  void everyGroupingIsExactAcrossSummerTimeAndTheFold() {
    List<Link> links =
        List.of(
            link(word(), "a", "utm_source=my+list", "my list"),
            link(word(), "a", "x=1&utm_source=my%20list#f", "my list"),
            link(word(), "b", "utm_source=%FF%", "\uFFFD%"),
            link(word(), "b", "#utm_source=no", null));
    Instant now = Instant.now();
    Instant fold = now.minus(Duration.ofDays(8));
    Random random = new Random(1);
    List<Click> clicks =
        Stream.of(
                "2025-02-28T23:00:00Z",
                "2025-03-30T01:00:00Z",
                "2025-03-31T22:00:00Z",
                "2025-01-31T23:00:00Z",
                fold.toString())
            .map(Instant::parse)
            .flatMap(
                edge ->
                    IntStream.range(0, 40)
                        .mapToObj(
                            n ->
                                new Click(
                                    links.get(random.nextInt(4)),
                                    edge.plusSeconds(
                                        random.nextInt(-130_000, 130_000) / (n % 2 == 0 ? 1 : 30)),
                                    n % 3 == 0)))
            .toList();
    try {
      for (Click click : clicks) {
        Cell.one.setTime(click.at().toString());
        Cell.browser
            .get(
                URI.create(click.link().shortUrl()).getPath()
                    + (click.scan() ? "?a=1&qr=1" : "?qr=10"))
            .expect(302);
      }
    } finally {
      Cell.one.setTime(null);
    }
    await()
        .until(
            () ->
                admin.get("/api/v1/report?from=2025-01-01&tag=" + tag).json().get("clicks").asInt()
                    == clicks.size());
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              Cell.one.bean(Ageing.class).step();
              return Cell.database.number(
                      "select count(*) from click_quarter where start < now() - interval '9 days'")
                  == 0;
            });

    LocalDate folded = LocalDate.ofInstant(fold, BERLIN);
    // Each has the first day of the period before, its own first day and its last.
    for (List<LocalDate> days :
        List.of(
            Stream.of("2025-02-01", "2025-03-01", "2025-03-31").map(LocalDate::parse).toList(),
            Stream.of("2025-03-29", "2025-03-30", "2025-03-30").map(LocalDate::parse).toList(),
            List.of(folded.minusDays(1), folded, folded))) {
      BiFunction<LocalDate, LocalDate, List<Click>> within =
          (first, last) ->
              clicks.stream()
                  .filter(
                      click ->
                          !LocalDate.ofInstant(click.at(), BERLIN).isBefore(first)
                              && !LocalDate.ofInstant(click.at(), BERLIN).isAfter(last))
                  .toList();
      List<Click> current = within.apply(days.get(1), days.get(2));
      List<Click> previous = within.apply(days.get(0), days.get(1).minusDays(1));
      String query =
          "tag=%s&from=%s&to=%s&timeZone=Europe/Berlin&compare=previous"
              .formatted(tag, days.get(1), days.get(2));
      Map.<String, Function<Link, List<String>>>of(
              "link",
              link -> List.of(link.shortUrl()),
              "tag",
              Link::tags,
              "owner",
              link -> List.of(link.owner()),
              "domain",
              link -> List.of("localhost"),
              "utm_source",
              link -> Stream.ofNullable(link.source()).toList(),
              "utm_medium",
              link -> List.of())
          .forEach(
              (by, names) -> {
                BiFunction<List<Click>, String, Long> count =
                    (some, name) ->
                        some.stream()
                            .filter(click -> names.apply(click.link()).contains(name))
                            .count();
                JsonNode report =
                    admin.get("/api/v1/report?by=" + by + "&" + query).expect(200).json();
                assertThat(items(report))
                    .as(by + query)
                    .isEqualTo(
                        Stream.concat(current.stream(), previous.stream())
                            .flatMap(click -> names.apply(click.link()).stream())
                            .distinct()
                            .collect(
                                Collectors.toMap(
                                    name -> name,
                                    name ->
                                        count.apply(current, name)
                                            + "/"
                                            + count.apply(previous, name))));
                assertThat(report.get("clicks").asInt()).isEqualTo(current.size());
                assertThat(report.get("rest").asLong())
                    .isEqualTo(
                        current.stream()
                            .filter(click -> names.apply(click.link()).isEmpty())
                            .count());
                assertThat(report.get("linksClicked").asLong())
                    .isEqualTo(current.stream().map(Click::link).distinct().count());
                for (JsonNode item : report.get("items")) {
                  assertThat(item.get("scans").asLong())
                      .isEqualTo(
                          count.apply(
                              current.stream().filter(Click::scan).toList(),
                              item.get("name").asString()));
                }
                assertThat(
                        report
                            .get("items")
                            .valueStream()
                            .map(item -> -item.get("clicks").asInt())
                            .toList())
                    .isSorted();
              });

      JsonNode stats = admin.get("/api/v1/stats?" + query).expect(200).json();
      assertThat(stats.get("scans").asLong())
          .isEqualTo(current.stream().filter(Click::scan).count());
      assertThat(stats.at("/previous/clicks").asInt()).isEqualTo(previous.size());
      assertThat(
              stats.get("topLinks").valueStream().mapToInt(top -> top.get("clicks").asInt()).sum())
          .isEqualTo(current.size());
      Instant from = Instant.parse(stats.get("rankedFrom").asString());
      Instant to = Instant.parse(stats.get("rankedTo").asString());
      assertThat(stats.at("/browsers/0/clicks").asLong())
          .isBetween(
              (long) current.size(),
              clicks.stream()
                  .filter(click -> !click.at().isBefore(from) && click.at().isBefore(to))
                  .count());
    }
  }

  @Test
  void downloadsKeepTextAsText(@TempDir Path folder) throws IOException {
    String shortUrl = link(word(), "a", "", null).shortUrl();
    Cell.browser.get(URI.create(shortUrl).getPath());
    await().until(() -> admin.get("/api/v1/report?tag=" + tag).text("clicks").equals("1"));
    Map<String, String> shell = Terminal.against(Cell.one.keyless, Node.ADMIN_KEY);
    assertThat(
            Terminal.run(shell, "", "report", "--tag", tag, "--month", "this", "--compare")
                .expect(0)
                .out()
                .replace("\"", "")
                .lines())
        .containsExactly(
            "\uFEFFname,title,clicks,previousClicks,scans,externalId", shortUrl + ",'=T,1,0,0,");
    Terminal.run(shell, "", "report", folder.resolve("r.xlsx"), "--tag", tag).expect(0);
    List<List<?>> rows = new ArrayList<>();
    new SourceRows(folder.resolve("r.xlsx"), Map.of("column.url", "name"))
        .read(
            row -> {
              if (row.role() == SourceRows.Role.LINK) {
                rows.add(row.cells());
              }
            });
    assertThat(rows).containsExactly(List.of(shortUrl, "=T", BigDecimal.ONE, BigDecimal.ZERO));
    Terminal.run(shell, "", "report", folder.resolve("full.xlsx"), "--full", "--tag", tag)
        .expect(0);
    assertThat(Workbooks.rowsOf(Files.readAllBytes(folder.resolve("full.xlsx")), 2))
        .contains(shortUrl + "|=T|1|0|0|");
    Terminal.run(shell, "", "report", "--month", "soon").expect(2);
    assertThat(Terminal.run(shell, "", "report", folder.resolve("r.csv"), "--full").err())
        .contains("xlsx");
    Stream.of(
            "by=colour",
            "format=pdf",
            "compare=next",
            "tags=a",
            "full=true",
            "format=csv&full=true")
        .forEach(query -> admin.get("/api/v1/report?" + query).expect(400));
  }

  @Test
  void aProtectedDestinationGivesNoUtmValueToOthers() {
    String code =
        admin.shorten(
            "{'url':'a.example/?utm_campaign=unseen','maxVisits':5,'tags':['" + tag + "']}");
    Cell.browser.form("/" + code, "");
    String path = "/api/v1/report?by=utm_campaign&tag=" + tag;
    await().until(() -> admin.get(path).each("name").contains("unseen"));
    Stream.of("member", "viewer")
        .forEach(
            role ->
                assertThat(Cell.one.as(role, word()).get(path).body())
                    .isEqualTo(
                        "{\"clicks\":1,\"links\":1,\"linksClicked\":1,\"rest\":1,\"items\":[]}"));
  }
}
