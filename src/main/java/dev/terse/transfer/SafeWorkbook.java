package dev.terse.transfer;

import dev.terse.transfer.file.columns.TimeSpan;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Streams an .xlsx file, a sheet at a time, in which a text is never a formula. */
public final class SafeWorkbook implements Spreadsheet {
  /** A cell that shows a fraction as a percentage. A change has its sign. */
  public record Percentage(double fraction, boolean change) {}

  private final Workbook workbook;
  private Worksheet sheet;
  private int rows;

  /** Starts the first sheet. The widths of its columns are in characters. */
  public SafeWorkbook(OutputStream out, String name, int... widths) {
    workbook = new Workbook(out, "Terse", null);
    sheet = newSheet(workbook, name, widths);
  }

  /** Ends the present sheet, and starts another. */
  public void sheet(String name, int... widths) {
    Uncheck.run(sheet::finish);
    sheet = newSheet(workbook, name, widths);
    rows = 0;
  }

  private static Worksheet newSheet(Workbook workbook, String name, int... widths) {
    Worksheet sheet = workbook.newWorksheet(name);
    sheet.freezePane(0, 1);
    sheet.setFitToPage(true);
    sheet.fitToHeight((short) 0);
    IntStream.range(0, widths.length).forEach(column -> sheet.width(column, widths[column]));
    return sheet;
  }

  /** It is in bold. */
  @Override
  public void heading(List<?> cells) {
    IntStream.range(0, cells.size()).forEach(column -> sheet.style(rows, column).bold().set());
    row(cells.stream());
  }

  @Override
  public void row(Stream<? extends @Nullable Object> values) {
    List<Object> cells =
        values.map(value -> Objects.<Object>requireNonNullElse(value, "")).toList();
    for (int column = 0; column < cells.size(); column++) {
      Object cell = cells.get(column);
      if (cell instanceof Number number) {
        sheet.value(rows, column, number);
      } else if (cell instanceof Percentage share) {
        sheet.value(rows, column, share.fraction());
        sheet.style(rows, column).format(share.change() ? "+0%;-0%;0%" : "0.0%").set();
      } else if (cell instanceof TimeSpan time) {
        sheet.value(rows, column, time.days());
        sheet.style(rows, column).format(time.format()).set();
      } else if (cell instanceof LocalDateTime time) {
        sheet.value(rows, column, time);
        sheet
            .style(rows, column)
            .format(
                time.toLocalTime().equals(LocalTime.MIDNIGHT)
                    ? "yyyy-mm-dd"
                    : "yyyy-mm-dd hh:mm:ss")
            .set();
      } else if (!cell.toString().isEmpty()) {
        // A shared string would stay in memory to the end. Excel reads _x0041_ as an escape.
        sheet.inlineString(
            rows, column, cell.toString().replaceAll("_(?=x\\p{XDigit}{4}_)", "_x005F_"));
      }
    }
    rows++;
    Uncheck.run(sheet::flush);
  }

  @Override
  public void finish() throws IOException {
    workbook.finish();
  }
}
