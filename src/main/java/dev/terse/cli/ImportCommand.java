package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.Failure;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "import",
    description = "Import another shortener's export, a spreadsheet or a list.")
final class ImportCommand extends Action {
  @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
  String file = "";

  @Option(names = "--dry-run", description = "Show what would happen, and store nothing.")
  boolean dryRun;

  @Option(names = "--domain", description = "Where links go whose own domain is not registered.")
  @Nullable String domain;

  @Option(names = "--owner", description = "Whose the links are.")
  @Nullable String owner;

  @Option(
      names = "--date-order",
      paramLabel = "<dmy|mdy>",
      description = "For dates such as 03/04/2024.")
  @Nullable String dateOrder;

  @Option(
      names = "--time-zone",
      paramLabel = "<zone>",
      description = "For times with no offset. Default: UTC.")
  @Nullable String timeZone;

  @Option(
      names = "--rows",
      paramLabel = "<file>",
      description = "Save every row's result and short URL, as CSV.")
  @Nullable Path rows;

  @Option(
      names = "--sheet",
      paramLabel = "<file>",
      description = "Save your own file with short URL, result and reason added, as .csv or .xlsx.")
  @Nullable Path sheet;

  @Option(
      names = "--update",
      description = "Apply the file's columns to links that have its codes.")
  boolean update;

  @Option(
      names = "--encoding",
      description = "Such as windows-1251. Default: Unicode, or else windows-1252.")
  @Nullable String encoding;

  @Option(names = "--layout", description = "Whose file it is, such as shlink or spreadsheet.")
  @Nullable String layout;

  @Option(
      names = "--tab",
      paramLabel = "<name|number>",
      description = "A workbook's sheet. Default: the first that holds links.")
  @Nullable String tab;

  @Option(
      names = "--column",
      paramLabel = "<field=header>",
      description =
          "The header or number of a field's column, such as alias=Kürzel. Empty reads none.")
  Map<String, String> columns = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (sheet != null && file.equals("-")) {
      throw new Failure(
          Failure.USAGE, "--sheet sends the file twice, so it cannot be standard input.");
    }
    if (!file.equals("-") && Files.size(Path.of(file)) > 1L << 30) {
      throw new Failure(Failure.REFUSED, "The file is larger than 1 GiB. Split it.");
    }
    // A refusal in the middle of an upload would look like a broken connection.
    api().get("/api/v1/domains");
    ObjectNode options =
        given("dryRun", "domain", "owner", "dateOrder", "timeZone", "encoding", "layout", "tab");
    // An older server does not know update, so it is sent only if it is set.
    options.put("update", update ? true : null);
    columns.forEach((field, header) -> options.put("column." + field, header));
    JsonNode started = api().upload("/api/v1/imports" + Api.query(options), content());
    String path = "/api/v1/imports/" + started.path("id").asString();
    JsonNode report = api().follow(path, "rowsDone", "rows", "rows");
    if (!json) {
      explain(report);
    }
    Function<String, String> count = name -> "%,d %s".formatted(report.path(name).asLong(), name);
    Stream<String> kinds = Stream.of("imported", "updated", "skipped", "rejected");
    String counts =
        kinds
            .filter(name -> update || !name.equals("updated"))
            .map(count)
            .collect(Collectors.joining(", "));
    print(report, (dryRun ? "Dry run: " : "") + counts);
    if (rows != null) {
      api().download(path + "/rows", rows, saved -> {});
    }
    if (sheet != null && report.path("rowsDone").asLong() > 0) {
      String format = sheet.toString().toLowerCase(Locale.ROOT).endsWith(".xlsx") ? "xlsx" : "csv";
      api().exchange(path + "/sheet?format=" + format, content(), sheet);
    }
    return state(report).equals("done") && report.path("rejected").asLong() == 0
        ? 0
        : Failure.REFUSED;
  }

  private HttpRequest.BodyPublisher content() throws IOException {
    return file.equals("-")
        ? HttpRequest.BodyPublishers.ofInputStream(session()::in)
        : HttpRequest.BodyPublishers.ofFile(Path.of(file));
  }

  private void explain(JsonNode report) {
    report.path("warnings").forEach(warning -> warn("Note: " + warning.asString()));
    for (JsonNode problem : report.path("problems")) {
      long line = problem.path("line").asLong();
      warn((line > 0 ? "Line " + line + ": " : "") + problem.path("detail").asString());
    }
    if (state(report).equals("cancelled")) {
      warn("The import was cancelled.");
    }
    if (report.has("parameter")) {
      String parameter = report.get("parameter").asString();
      String flag =
          parameter.startsWith("column.")
              ? "--column " + parameter.substring("column.".length()) + "=HEADER"
              : Action.flag(parameter);
      warn("On the command line, " + parameter + " is " + flag + ".");
    }
  }

  private static String state(JsonNode report) {
    return report.path("state").asString();
  }
}
