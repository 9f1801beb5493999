package dev.terse.transfer.file.columns;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a file, and what it is read as.
 *
 * @param number counted from 1
 * @param name its header, or its number if it has none
 * @param field null if it is not read
 */
@Schema(name = "ImportHeading")
public record Heading(int number, String name, @Nullable String field) {
  private static final int MAX_UNREAD = 100;

  /** Lists every column that is read, and the first hundred others. */
  public static List<Heading> of(ColumnMap header) {
    Stream<Heading> read =
        Column.all().stream()
            .filter(header::has)
            .map(column -> at(header, header.positionOf(column), column.field()));
    Stream<Heading> unread =
        IntStream.range(0, header.headers().size())
            .filter(
                at -> Column.all().stream().noneMatch(column -> header.positionOf(column) == at))
            .limit(MAX_UNREAD)
            .mapToObj(at -> at(header, at, null));
    return Stream.concat(read, unread).sorted(Comparator.comparingInt(Heading::number)).toList();
  }

  private static Heading at(ColumnMap header, int position, @Nullable String field) {
    return new Heading(position + 1, header.nameAt(position), field);
  }
}
