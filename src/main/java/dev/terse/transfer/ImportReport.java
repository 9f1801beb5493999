package dev.terse.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.terse.job.Kind;
import dev.terse.job.Report;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.columns.Heading;
import dev.terse.transfer.file.columns.Tabs;
import dev.terse.transfer.file.columns.UnreadableFile;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far an import has come. */
@Schema(requiredProperties = {"id", "state", "imported", "skipped", "rejected", "problems"})
public record ImportReport(
    UUID id,
    @Schema(allowableValues = {"running", "done", "failed", "cancelled"}) String state,
    boolean dryRun,
    @JsonUnwrapped FileFacts file,
    @JsonUnwrapped Tally tally,
    @Schema(description = "Why it failed.") @Nullable String detail,
    @Schema(
            description = "The parameter that would settle that failure, if one would.",
            example = "dateOrder")
        @Nullable String parameter,
    @Nullable Instant createdAt,
    @Schema(description = "The parameters that it was started with.")
        Map<String, String> parameters,
    @Schema(description = "A keyed hash, by which the file is recognised when it is sent again.")
        @Nullable String fingerprint,
    @Schema(description = "The first rows as they were read. A list of imports leaves it out.")
        @Nullable List<Map<String, Object>> sample)
    implements Report<ImportReport> {
  /** The fields that the first release does not know, and those that the second does not. */
  static final Kind.Additions ADDITIONS =
      new Kind.Additions(
          List.of(
              "parameter",
              "createdAt",
              "updated",
              "encoding",
              "columns",
              "headings",
              "parameters",
              "fingerprint"),
          List.of("tab", "tabs"));

  private static final int MAX_PROBLEMS = 1000;

  /** A fault, on line 0 if it is the whole file's. */
  public record RowProblem(long line, String detail) {}

  /** What is known about the file. The columns follow from the headings. */
  public record FileFacts(
      @Schema(example = "Shlink") @Nullable String layout,
      @Schema(description = "The file's rows, or 0 until they have been counted.") long rows,
      List<String> warnings,
      @Schema(example = "UTF-8") @Nullable String encoding,
      @Schema(description = "The header that each field was read from.")
          Map<String, String> columns,
      @Schema(description = "The file's columns, with those that were not read.")
          List<Heading> headings,
      @Schema(description = "The name of the workbook's sheet that was read.") @Nullable String tab,
      @Schema(description = "The names of all of the workbook's sheets.")
          @Nullable List<String> tabs) {
    public FileFacts {
      headings = requireNonNullElse(headings, List.of());
      columns =
          headings.stream()
              .filter(heading -> heading.field() != null)
              .collect(
                  toMap(
                      Heading::field, Heading::name, (first, second) -> first, LinkedHashMap::new));
    }

    private FileFacts with(List<Heading> shown) {
      return new FileFacts(layout, rows, warnings, encoding, columns, shown, tab, tabs);
    }

    FileFacts with(@Nullable Tabs shown) {
      return shown == null
          ? this
          : new FileFacts(
              layout, rows, warnings, encoding, columns, headings, shown.read(), shown.all());
    }
  }

  /** What has become of the rows so far. */
  public record Tally(
      long rowsDone,
      long imported,
      long skipped,
      long rejected,
      @Schema(description = "The existing links that were changed.") Long updated,
      @Schema(description = "The first 1,000 rejected rows, after the cause of a failure.")
          List<RowProblem> problems) {
    public Tally {
      updated = requireNonNullElse(updated, 0L);
    }

    private Tally plus(List<Result> results) {
      ToLongFunction<Result.Kind> count =
          kind -> results.stream().filter(result -> result.kind() == kind).count();
      Stream<RowProblem> added =
          results.stream()
              .filter(result -> result.detail() != null)
              .map(result -> new RowProblem(result.line(), requireNonNull(result.detail())));
      return new Tally(
          rowsDone + results.size(),
          imported + count.applyAsLong(Result.Kind.IMPORTED),
          skipped + count.applyAsLong(Result.Kind.SKIPPED),
          rejected + count.applyAsLong(Result.Kind.REJECTED),
          updated + count.applyAsLong(Result.Kind.UPDATED),
          Stream.concat(problems.stream(), added)
              .sorted(Comparator.comparingLong(RowProblem::line))
              .limit(MAX_PROBLEMS)
              .toList());
    }

    private Tally with(Stream<RowProblem> shown) {
      return new Tally(rowsDone, imported, skipped, rejected, updated, shown.toList());
    }
  }

  public ImportReport {
    parameters = requireNonNullElse(parameters, Map.of());
  }

  static ImportReport waiting(ImportOptions options, Instant now) {
    UUID id = UUID.randomUUID();
    FileFacts unread = new FileFacts(null, 0, List.of(), null, Map.of(), List.of(), null, null);
    Tally none = new Tally(0, 0, 0, 0, 0L, List.of());
    return new ImportReport(
        id, RUNNING, options.dryRun(), unread, none, null, null, now, options.given(), null, null);
  }

  ImportReport about(FileFacts facts) {
    return with(facts, tally);
  }

  /** Adds a batch. Batches may end in any order. */
  ImportReport plus(List<Result> results) {
    return with(file, tally.plus(results));
  }

  private ImportReport with(FileFacts facts, Tally next) {
    return new ImportReport(
        id,
        state,
        dryRun,
        facts,
        next,
        detail,
        parameter,
        createdAt,
        parameters,
        fingerprint,
        sample);
  }

  ImportReport with(@Nullable String hash, @Nullable List<Map<String, Object>> rows) {
    return new ImportReport(
        id, state, dryRun, file, tally, detail, parameter, createdAt, parameters, hash, rows);
  }

  ImportReport failed(UnreadableFile refused) {
    return about(
            file.headings.isEmpty() ? file.with(refused.headings()).with(refused.tabs()) : file)
        .failed(refused.line(), String.valueOf(refused.getMessage()), refused.parameter());
  }

  private ImportReport failed(long line, String cause, @Nullable String settledBy) {
    Tally last =
        tally.with(Stream.concat(Stream.of(new RowProblem(line, cause)), tally.problems.stream()));
    return new ImportReport(
        id,
        FAILED,
        dryRun,
        file,
        last,
        cause,
        settledBy,
        createdAt,
        parameters,
        fingerprint,
        sample);
  }

  @Override
  public ImportReport ended(String end, @Nullable String cause) {
    return cause == null
        ? new ImportReport(
            id, end, dryRun, file, tally, null, null, createdAt, parameters, fingerprint, sample)
        : failed(
            0, cause + " Run the same file again: the rows that went in will be skipped.", null);
  }

  @Override
  public ImportReport brief() {
    List<Heading> read = file.headings.stream().filter(heading -> heading.field() != null).toList();
    return with(file.with(read), tally.with(tally.problems.stream().limit(3)));
  }

  @Override
  public String subject() {
    return id
        + (parameters.containsKey("owner") ? " for " + parameters.get("owner") : "")
        + ("true".equals(parameters.get("update")) ? " with update" : "");
  }
}
