package dev.terse.transfer;

import dev.terse.transfer.file.Entry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some consecutive rows of a file, which are decided and stored together. */
final class Batch {
  private static final int MAX_ROWS = 1000;
  private static final int MAX_CHARS = 2 << 20;

  /** A further code is a row of its own in the database. */
  private static final int CHARS_A_CODE = 1000;

  final int number;

  /** The rows that could be read. */
  final List<Entry> entries = new ArrayList<>();

  /** The rejection of each row that could not be read, and null in the place of each entry. */
  private final List<@Nullable Result> rows = new ArrayList<>();

  private final BitSet postponed = new BitSet();
  private int chars;

  Batch(int number) {
    this.number = number;
  }

  void add(Entry entry) {
    rows.add(null);
    entries.add(entry);
    chars +=
        entry.draft().settings().length() + CHARS_A_CODE * entry.draft().past().otherCodes().size();
  }

  void addRejected(long line, @Nullable String cause) {
    rows.add(Result.rejected(line, cause));
  }

  /** Keeps a place for a row that is decided later, and returns its position. */
  int addPostponed(long line) {
    postponed.set(rows.size());
    addRejected(line, Result.UNKNOWN);
    return rows.size() - 1;
  }

  boolean isFull() {
    return rows.size() == MAX_ROWS || chars > MAX_CHARS;
  }

  /** Takes the entries' results, and returns those of all rows in the file's order. */
  List<Result> results(List<Result> ofEntries) {
    Iterator<Result> next = ofEntries.iterator();
    return rows.stream().map(rejected -> rejected == null ? next.next() : rejected).toList();
  }

  /** Takes the results of all rows, and leaves out those that only keep a place. */
  List<Result> decided(List<Result> all) {
    return IntStream.range(0, all.size())
        .filter(at -> !postponed.get(at))
        .mapToObj(all::get)
        .toList();
  }
}
