package dev.terse.transfer.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import dev.terse.transfer.file.text.TextTable;
import dev.terse.transfer.file.xlsx.Workbook;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.commons.io.function.IOSupplier;

/** Recognises a file by its content, whatever it is called. */
final class Tables {
  private Tables() {}

  static Table open(IOSupplier<InputStream> file, Reading reading) throws IOException {
    String magic;
    try (InputStream in = file.get()) {
      magic = HexFormat.of().formatHex(in.readNBytes(16));
    }
    if (magic.startsWith("d0cf11e0") || magic.startsWith("1f8b")) {
      throw new UnreadableFile(
          0,
          "The file is compressed, encrypted or an old .xls. Unpack it, or save it as .csv or"
              + " .xlsx.");
    } else if (magic.startsWith(hex("PGDMP")) || magic.startsWith(hex("SQLite format 3"))) {
      throw UnreadableFile.ofAnotherDatabase();
    }
    return magic.startsWith("504b0304")
        ? new Workbook(file, reading)
        : TextTable.open(file, reading);
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(US_ASCII));
  }
}
