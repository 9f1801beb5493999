package dev.terse.transfer.file.columns;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file.
 *
 * @param cells those that are read, none of them empty
 * @param source all its cells by position: texts, and from a workbook also numbers and times
 * @param fault why it cannot become a link, if that is already clear
 */
public record Row(long line, Map<Column, String> cells, List<?> source, @Nullable String fault) {
  public static Row faulty(long line, List<?> source, String fault) {
    return new Row(line, Map.of(), source, fault);
  }

  public @Nullable String get(Column column) {
    return cells.get(column);
  }

  public Row with(Column column, String cell) {
    Map<Column, String> more = new HashMap<>(cells);
    more.put(column, cell);
    return new Row(line, more, source, fault);
  }

  public Row without(Set<Column> columns) {
    Map<Column, String> rest = new HashMap<>(cells);
    rest.keySet().removeAll(columns);
    return new Row(line, rest, source, fault);
  }

  /** Drops the spaces around a cell, also the kinds that pasting leaves behind. */
  public static String trim(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isSpace(cell.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  public static boolean isBlank(List<String> cells) {
    return cells.stream().allMatch(cell -> trim(cell).isEmpty());
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c)
        || Character.isSpaceChar(c)
        || c == '\uFEFF'
        || c == '\u200B'
        || c == '\u001A';
  }
}
