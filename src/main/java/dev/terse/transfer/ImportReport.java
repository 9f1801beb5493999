package dev.terse.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.job.Report;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.columns.Heading;
import dev.terse.transfer.file.columns.UnreadableFile;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far an import has come. */
@Schema(requiredProperties = {"id", "state", "imported", "skipped", "rejected", "problems"})
public record ImportReport(
    UUID id,
    @Schema(allowableValues = {"running", "done", "failed", "cancelled"}) String state,
    boolean dryRun,
    @Schema(example = "Shlink") @Nullable String layout,
    @Schema(description = "The file's rows, or 0 until they have been counted.") long rows,
    long rowsDone,
    long imported,
    long skipped,
    long rejected,
    @Schema(description = "The first 1,000 rejected rows, after the cause of a failure.")
        List<RowProblem> problems,
    List<String> warnings,
    @Schema(description = "Why it failed.") @Nullable String detail,
    @Schema(
            description = "The parameter that would settle that failure, if one would.",
            example = "dateOrder")
        @Nullable String parameter,
    @Nullable Instant createdAt,
    @Schema(description = "The existing links that were changed.") Long updated,
    @Schema(example = "UTF-8") @Nullable String encoding,
    @Schema(description = "The header that each field was read from.") Map<String, String> columns,
    @Schema(description = "The file's columns, with those that were not read.")
        List<Heading> headings,
    @Schema(description = "The parameters that it was started with.")
        Map<String, String> parameters,
    @Schema(description = "A keyed hash, by which the file is recognised when it is sent again.")
        @Nullable String fingerprint,
    @Schema(description = "The first rows as they were read. A list of imports leaves it out.")
        @Nullable List<Map<String, Object>> sample)
    implements Report<ImportReport> {
  /** The fields that the first release does not know. */
  static final List<String> ADDITIONS =
      List.of(
          "parameter",
          "createdAt",
          "updated",
          "encoding",
          "columns",
          "headings",
          "parameters",
          "fingerprint");

  private static final int MAX_PROBLEMS = 1000;

  /** A fault, on line 0 if it is the whole file's. */
  public record RowProblem(long line, String detail) {}

  /** A report that the first release stored lacks the additions. */
  public ImportReport {
    updated = requireNonNullElse(updated, 0L);
    headings = requireNonNullElse(headings, List.of());
    parameters = requireNonNullElse(parameters, Map.of());
    columns =
        headings.stream()
            .filter(heading -> heading.field() != null)
            .collect(
                Collectors.toMap(
                    Heading::field, Heading::name, (first, second) -> first, LinkedHashMap::new));
  }

  static ImportReport waiting(ImportOptions options, Instant now) {
    return new ImportReport(
        UUID.randomUUID(),
        RUNNING,
        options.dryRun(),
        null,
        0,
        0,
        0,
        0,
        0,
        List.of(),
        List.of(),
        null,
        null,
        now,
        0L,
        null,
        Map.of(),
        List.of(),
        options.given(),
        null,
        null);
  }

  ImportReport about(
      @Nullable String fileLayout,
      @Nullable String fileEncoding,
      List<Heading> fileHeadings,
      long fileRows,
      List<String> fileWarnings) {
    return new ImportReport(
        id,
        state,
        dryRun,
        fileLayout,
        fileRows,
        rowsDone,
        imported,
        skipped,
        rejected,
        problems,
        fileWarnings,
        detail,
        parameter,
        createdAt,
        updated,
        fileEncoding,
        columns,
        fileHeadings,
        parameters,
        fingerprint,
        sample);
  }

  ImportReport with(
      @Nullable String newFingerprint, @Nullable List<Map<String, Object>> newSample) {
    return new ImportReport(
        id,
        state,
        dryRun,
        layout,
        rows,
        rowsDone,
        imported,
        skipped,
        rejected,
        problems,
        warnings,
        detail,
        parameter,
        createdAt,
        updated,
        encoding,
        columns,
        headings,
        parameters,
        newFingerprint,
        newSample);
  }

  /** Adds a batch. Batches may end in any order. */
  ImportReport plus(List<Result> results) {
    ToLongFunction<Result.Kind> count =
        kind -> results.stream().filter(result -> result.kind() == kind).count();
    Stream<RowProblem> added =
        results.stream()
            .filter(result -> result.detail() != null)
            .map(result -> new RowProblem(result.line(), requireNonNull(result.detail())));
    return new ImportReport(
        id,
        state,
        dryRun,
        layout,
        rows,
        rowsDone + results.size(),
        imported + count.applyAsLong(Result.Kind.IMPORTED),
        skipped + count.applyAsLong(Result.Kind.SKIPPED),
        rejected + count.applyAsLong(Result.Kind.REJECTED),
        Stream.concat(problems.stream(), added)
            .sorted(Comparator.comparingLong(RowProblem::line))
            .limit(MAX_PROBLEMS)
            .toList(),
        warnings,
        detail,
        parameter,
        createdAt,
        updated + count.applyAsLong(Result.Kind.UPDATED),
        encoding,
        columns,
        headings,
        parameters,
        fingerprint,
        sample);
  }

  ImportReport failed(UnreadableFile refused) {
    return about(
            layout, encoding, headings.isEmpty() ? refused.headings() : headings, rows, warnings)
        .failed(refused.line(), String.valueOf(refused.getMessage()), refused.parameter());
  }

  private ImportReport failed(long line, String cause, @Nullable String settledBy) {
    return with(
        FAILED,
        Stream.concat(Stream.of(new RowProblem(line, cause)), problems.stream()).toList(),
        cause,
        settledBy);
  }

  @Override
  public ImportReport ended(String end, @Nullable String cause) {
    return cause == null
        ? with(end, problems, null, null)
        : failed(
            0, cause + " Run the same file again: the rows that went in will be skipped.", null);
  }

  @Override
  public ImportReport brief() {
    return about(
            layout,
            encoding,
            headings.stream().filter(heading -> heading.field() != null).toList(),
            rows,
            warnings)
        .with(state, problems.stream().limit(3).toList(), detail, parameter);
  }

  private ImportReport with(
      String newState,
      List<RowProblem> newProblems,
      @Nullable String cause,
      @Nullable String settledBy) {
    return new ImportReport(
        id,
        newState,
        dryRun,
        layout,
        rows,
        rowsDone,
        imported,
        skipped,
        rejected,
        newProblems,
        warnings,
        cause,
        settledBy,
        createdAt,
        updated,
        encoding,
        columns,
        headings,
        parameters,
        fingerprint,
        sample);
  }

  @Override
  public String subject() {
    return id
        + (parameters.containsKey("owner") ? " for " + parameters.get("owner") : "")
        + ("true".equals(parameters.get("update")) ? " with update" : "");
  }
}
