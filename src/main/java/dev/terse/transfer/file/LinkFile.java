package dev.terse.transfer.file;

import static java.util.Objects.requireNonNull;

import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.transfer.file.columns.Heading;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.Tabs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** A file that is being imported. */
public final class LinkFile {
  private final RowEntries.Checks checks;
  private final Path file;
  private final Runnable checkpoint;
  private final Table table;
  private final ImportOptions options;
  private final Warnings warnings = new Warnings();
  private long rows;

  /** Opens files, and holds what their rows are checked against. */
  @Component
  public record Opener(
      Domains domains, DestinationPolicy destinations, ChosenCodes chosen, Clock clock) {
    /** The checkpoint runs again and again while the file is read, and stops that by throwing. */
    public LinkFile open(Path file, ImportOptions options, Runnable checkpoint) throws IOException {
      Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
      return new LinkFile(
          new RowEntries.Checks(domains, destinations, chosen, now), file, options, checkpoint);
    }
  }

  private LinkFile(RowEntries.Checks checks, Path file, ImportOptions options, Runnable checkpoint)
      throws IOException {
    this.checks = checks;
    this.checkpoint = checkpoint;
    this.file = file;
    this.options = options;
    table = Tables.open(this::input, options.reading());
  }

  private InputStream input() throws IOException {
    return new ProxyInputStream(Files.newInputStream(file)) {
      @Override
      protected void beforeRead(int bytes) {
        checkpoint.run();
      }
    };
  }

  public String layout() {
    return table.header().layout().label();
  }

  public String encoding() {
    return table.encoding().name();
  }

  public List<Heading> headings() {
    return Heading.of(table.header());
  }

  /** Null unless it is a workbook. */
  public @Nullable Tabs tabs() {
    return table.tabs();
  }

  /** The number of rows, or 0 until they have been counted. */
  public long rows() {
    return rows;
  }

  public List<String> warnings() {
    return warnings.all();
  }

  /**
   * Surveys the whole file, and throws {@link UnreadableFile} if none of it can be imported. Then
   * passes on each row's line, with a supplier that gives its entry or throws its problem.
   */
  public void read(BiConsumer<Long, Supplier<Entry>> each) throws IOException {
    try (CasePairs pairs =
        new CasePairs(requireNonNull(file.toAbsolutePath().getParent()), checkpoint)) {
      FileSurvey survey = new FileSurvey(table, checks.domains(), options, pairs);
      rows = survey.rows();
      survey.remarks().forEach(warnings::add);
      RowEntries entries = new RowEntries(table, survey, options, checks, warnings);
      table.read(row -> each.accept(row.line(), () -> entries.of(row)));
    }
  }
}
