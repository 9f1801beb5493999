package dev.terse.shorten;

import dev.terse.code.Alphabet;
import dev.terse.code.Prefixes;
import dev.terse.code.ShortCode;
import dev.terse.link.Link;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.store.DatabaseHealth;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * How many codes of each length are taken, and so how long the next one is.
 *
 * <p>Every commit of new links appends its count to a tally, which all nodes sum once a second. In
 * between, a node counts its own codes from the moment that they are drawn.
 */
@Component
final class Fill {
  private static final int ROWS_BEFORE_SUMMING = 100;

  private final JdbcTemplate sql;
  private final DatabaseHealth database;
  private final CodeSettings settings;
  private final Alphabet alphabet;
  private final Prefixes prefixes;
  private final long[] used = new long[ShortCode.MAX_LENGTH + 1];
  private final double[] issuable = new double[used.length];

  /** The length now in use, and how many of its codes are taken. */
  record Level(int length, long used, double fill) {}

  private record Tally(Alphabet alphabet, int length, long codes, int rows) {}

  Fill(
      JdbcTemplate sql,
      DatabaseHealth database,
      CodeSettings settings,
      ThisCell cell,
      MeterRegistry meters) {
    this.prefixes = cell.prefixes();
    this.sql = sql;
    this.database = database;
    this.settings = settings;
    this.alphabet = Alphabet.of(settings.alphabet());
    Arrays.setAll(
        issuable, length -> length == 0 ? 0 : prefixes.issuable(alphabet, length).doubleValue());
    // Otherwise a draw, of a plain code or of a secret one, would never end.
    WrongSetting.unless(
        issuable[settings.length()] > 0
            && issuable[ShortCode.MAX_LENGTH] > 0
            && prefixes.issuable(Alphabet.BASE62, ShortCode.MAX_LENGTH).signum() > 0,
        "TERSE_CELLS",
        "leaves no codes for the home cell");
    read();
    Gauge.builder("terse.code.fill.ratio", () -> level().fill()).register(meters);
    Gauge.builder("terse.code.length", () -> level().length()).register(meters);
  }

  Alphabet alphabet() {
    return alphabet;
  }

  synchronized Level level() {
    int length = settings.length();
    while (settings.grow()
        && length < ShortCode.MAX_LENGTH
        && used[length] >= settings.maxFill() * issuable[length]) {
      length++;
    }
    return new Level(length, used[length], Math.min(1, used[length] / issuable[length]));
  }

  /** Returns the length for a draw, and counts the draw as taken until it is released. */
  synchronized int reserve() {
    int length = level().length();
    used[length]++;
    return length;
  }

  synchronized void release(int length) {
    used[length]--;
  }

  /**
   * Adds new links to the tally, in their own transaction. An alias counts if a draw could hit it.
   */
  void tally(Collection<Link> links) {
    String insert = "insert into code_tally values (?, ?, ?)";
    links.stream()
        .map(link -> link.code().substring(prefixes.own().length()))
        .filter(alphabet::spells)
        .collect(Collectors.groupingBy(String::length, Collectors.counting()))
        .forEach((length, codes) -> sql.update(insert, alphabet.symbols(), length, codes));
  }

  @Scheduled(fixedDelay = 1000)
  void refresh() {
    database.whileUp(this::read);
  }

  private void read() {
    List<Tally> tally =
        sql.query(
            "select alphabet, length, sum(codes), sum(1) from code_tally group by 1, 2",
            (row, n) ->
                new Tally(
                    new Alphabet(row.getString(1)), row.getInt(2), row.getLong(3), row.getInt(4)));
    double[] sums = new double[used.length];
    for (Tally row : tally) {
      // Of the codes from an earlier alphabet, count the share that this one can spell.
      sums[row.length()] += row.codes() * Math.pow(row.alphabet().shareIn(alphabet), row.length());
    }
    synchronized (this) {
      Arrays.setAll(used, length -> Math.max(used[length], Math.round(sums[length])));
    }
    if (tally.stream().anyMatch(row -> row.rows() > ROWS_BEFORE_SUMMING)) {
      sql.update(
          """
          with summed as (
            delete from code_tally
            where (select pg_try_advisory_xact_lock('code_tally'::regclass::oid::bigint)) returning *)
          insert into code_tally select alphabet, length, sum(codes) from summed group by 1, 2
          """);
    }
  }
}
