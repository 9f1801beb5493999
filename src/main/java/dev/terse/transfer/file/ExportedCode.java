package dev.terse.transfer.file;

import dev.terse.link.Code;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Row;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.StringNode;

/**
 * An item of {@code otherCodes} in a file.
 *
 * @param domain null for the default domain
 * @param ignoreCase true unless the file says otherwise
 * @param shortUrl not written, and ignored; it lets an answer of the API be imported
 */
public record ExportedCode(
    @Nullable String code,
    @Nullable String domain,
    @Nullable Boolean ignoreCase,
    @Nullable String shortUrl) {
  public ExportedCode(String code, @Nullable String domain, boolean ignoreCase) {
    this(code, domain, ignoreCase, null);
  }

  static List<ExportedCode> of(Row row) {
    String cell = row.get(Column.OTHER_CODES);
    return cell == null
        ? List.of()
        : each(
            Json.array("otherCodes", StringNode.valueOf(cell)),
            object -> Json.record(object, ExportedCode.class));
  }

  static <T, R> List<R> each(List<T> items, Function<T, R> read) {
    return Input.each("otherCodes", "code", Code.MAX_CODES - 1, items, read);
  }

  ShortAddress address() {
    return new ShortAddress(ShortAddress.bare(domain), code);
  }
}
