package dev.terse.transfer.file.columns;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the caller says about how to read a file. Whatever they leave out is recognised from the
 * file.
 *
 * @param columns for each field, a header or a number from 1; an empty text reads no such column
 * @param tab a workbook's sheet, by its name or its number from 1
 * @param update whether the file may lack destinations, because it changes existing links
 */
public record Reading(
    @Nullable Charset encoding,
    @Nullable Layout layout,
    Map<Column, String> columns,
    @Nullable String tab,
    boolean update) {
  public static final Reading UNAIDED = new Reading(null, null, Map.of(), null, false);
  public static final String COLUMN = "column.";

  public static Reading of(Map<String, String> parameters, boolean update) {
    Map<Column, String> columns = new HashMap<>();
    parameters.forEach(
        (name, value) -> {
          if (name.startsWith(COLUMN)) {
            columns.put(
                Column.named(name.substring(COLUMN.length())),
                value.isBlank() ? "" : Input.line(name, value, 200).strip());
          }
        });
    return new Reading(
        parameters.containsKey("encoding") ? charset(parameters.get("encoding")) : null,
        parameters.containsKey("layout") ? Layout.named(parameters.get("layout")) : null,
        columns,
        parameters.containsKey("tab")
            ? Input.line("tab", parameters.get("tab"), 200).strip()
            : null,
        update);
  }

  /** The same for a format that has a layout of its own. */
  public Reading in(Layout fixed) {
    return new Reading(encoding, fixed, columns, tab, update);
  }

  /** The same, as if the caller had given the number of the destination's column. */
  public Reading withUrlAt(int position) {
    Map<Column, String> more = new HashMap<>(columns);
    more.put(Column.URL, Integer.toString(position + 1));
    return new Reading(encoding, layout, more, tab, update);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException unknown) {
      throw Problem.invalid("encoding", "must be a name such as UTF-8, windows-1251 or Shift_JIS");
    }
  }
}
