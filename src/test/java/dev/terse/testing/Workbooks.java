package dev.terse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.HyperLink;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Makes .xlsx files by hand, so that they can hold what no library would write. */
public final class Workbooks {
  private Workbooks() {}

  /**
   * A workbook with these tabs, in the order of their names. A tab's text has a line for each row,
   * and bars between its cells. A cell such as Link>https://a.example/ is a hyperlink.
   */
  public static byte[] of(Map<String, String> tabs) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(file, "test", "1.0")) {
      new TreeMap<>(tabs)
          .forEach((name, text) -> fill(book.newWorksheet(name), text.lines().toList()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return file.toByteArray();
  }

  private static void fill(Worksheet sheet, List<String> rows) {
    for (int row = 0; row < rows.size(); row++) {
      String[] cells = rows.get(row).split("\\|", -1);
      for (int column = 0; column < cells.length; column++) {
        String[] parts = cells[column].split(">", 2);
        if (parts.length > 1) {
          sheet.hyperlink(row, column, new HyperLink(parts[1], parts[0]));
        } else if (!parts[0].isEmpty()) {
          sheet.value(row, column, parts[0]);
        }
      }
    }
  }

  /** The parts of a workbook with one sheet, which has these rows. */
  public static Map<String, String> parts(String rows) {
    return new LinkedHashMap<>(
        Map.of(
            "xl/workbook.xml",
                "<workbook xmlns:r='r'><sheets><sheet name='Links'"
                    + " r:id='rId1'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='rId1' Type='x/worksheet'"
                    + " Target='worksheets/sheet1.xml'/></Relationships>",
            "xl/sharedStrings.xml",
                "<sst><si><t>url</t></si><si><r><t>a.exa</t></r><r><t>mple</t></r><rPh><t>hint</t></rPh></si></sst>",
            "xl/worksheets/sheet1.xml",
                "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"));
  }

  /**
   * The rows of the first sheet of a workbook with inline texts, each with a bar after every cell.
   */
  public static List<String> rowsOf(byte[] file) {
    return rowsOf(file, 1);
  }

  public static List<String> rowsOf(byte[] file, int sheetNumber) {
    try (ZipFile zip = ZipFile.builder().setByteArray(file).get()) {
      String sheet =
          new String(
              zip.getInputStream(zip.getEntry("xl/worksheets/sheet" + sheetNumber + ".xml"))
                  .readAllBytes(),
              UTF_8);
      return Pattern.compile("<row .*?</row>")
          .matcher(sheet)
          .results()
          .map(row -> row.group().replace("</c>", "|").replaceAll("<.*?>", ""))
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static byte[] zip(Map<String, String> parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : new TreeMap<>(parts).entrySet()) {
        ZipEntry entry = new ZipEntry(part.getKey());
        entry.setTime(0);
        zip.putNextEntry(entry);
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
