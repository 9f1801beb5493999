package dev.terse.platform.http;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The rows of one page of a list that is read with a cursor. */
public record Slice<T>(List<T> rows, int bytes, boolean more) {
  /**
   * Takes the leading rows that fit in the limit and in one page of memory. The query must ask for
   * one row more than the limit.
   */
  public static <T> Slice<T> of(List<T> found, int limit, ToIntFunction<T> bytes) {
    List<T> rows = RequestMemory.firstPage(found.subList(0, Math.min(limit, found.size())), bytes);
    return new Slice<>(rows, rows.stream().mapToInt(bytes).sum(), rows.size() < found.size());
  }

  /**
   * Makes something, usually the next page's cursor, from the last row. Returns null on the last
   * page.
   */
  public <C> @Nullable C next(Function<T, C> fromLast) {
    return more ? fromLast.apply(rows.get(rows.size() - 1)) : null;
  }
}
