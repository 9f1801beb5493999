package dev.terse.transfer;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.decide.Decision;
import dev.terse.transfer.file.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rows of a file that lead to other codes. They wait until all other rows are written, because
 * their links may come later in the file.
 */
final class PostponedAliases {
  private static final int MAX_ROWS = 10_000;
  private static final int DECIDED_TOGETHER = 1000;

  /** Where a row's result belongs. */
  record Place(int batch, int position) {}

  private final List<Entry> rows = new ArrayList<>();
  private final IdentityHashMap<Entry, Place> places = new IdentityHashMap<>();

  void add(Entry row, Batch batch) {
    if (rows.size() == MAX_ROWS) {
      throw Problem.invalid(
          String.format(
              Locale.ENGLISH,
              "The file has over %,d rows that lead to other codes or to relative paths. Import the"
                  + " rest in another file.",
              MAX_ROWS));
    }
    rows.add(row);
    places.put(row, new Place(batch.number, batch.addPostponed(row.line())));
  }

  Place placeOf(Entry row) {
    return requireNonNull(places.get(row));
  }

  /**
   * Decides the rows in rounds, since one may lead to the code that another adds. No chain that can
   * succeed is longer than a link's list of codes.
   *
   * @param write gets at most one added code at a time, because several may be for one link
   */
  void settle(Function<List<Entry>, List<Decision>> decide, Consumer<List<Decision>> write) {
    List<Entry> open = rows;
    for (int round = 0, before = 0; round < Code.MAX_CODES && open.size() != before; round++) {
      before = open.size();
      List<Entry> dangling = new ArrayList<>();
      for (int from = 0; from < open.size(); from += DECIDED_TOGETHER) {
        List<Decision> others = new ArrayList<>();
        for (Decision decision :
            decide.apply(open.subList(from, Math.min(open.size(), from + DECIDED_TOGETHER)))) {
          if (decision instanceof Decision.Dangle) {
            dangling.add(decision.entry());
          } else if (decision instanceof Decision.AddCode) {
            write.accept(List.of(decision));
          } else {
            others.add(decision);
          }
        }
        write.accept(others);
      }
      open = dangling;
    }
    Map<ShortCode.Key, Entry> byCode = new HashMap<>();
    open.forEach(row -> byCode.put(requireNonNull(row.code()).foldedKey(), row));
    write.accept(open.stream().map(row -> rejection(row, byCode)).toList());
  }

  private static Decision rejection(Entry row, Map<ShortCode.Key, Entry> dangling) {
    Stream<Entry> chain =
        Stream.iterate(
            row,
            Objects::nonNull,
            each -> dangling.get(requireNonNull(each.aliasOf()).foldedKey()));
    return chain.skip(Code.MAX_CODES).findFirst().isPresent()
        ? new Decision.Reject(
            row, "The row leads to a loop of codes, which reaches no destination.")
        : new Decision.Dangle(row).rejected();
  }
}
