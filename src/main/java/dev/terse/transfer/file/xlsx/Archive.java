package dev.terse.transfer.file.xlsx;

import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.springframework.util.StringUtils;

/**
 * The parts of an .xlsx file.
 *
 * <p>Libraries for the format allocate whatever a file asks for, so a file of a few kilobytes can
 * fill the heap. This reader checks each limit first. It also reads the archive from its start for
 * each step, because the archive's directory could be as large as the file.
 */
record Archive(IOSupplier<InputStream> file) {
  private static final long MAX_UNPACKED_BYTES = 1L << 30;

  interface PartReader {
    void read(String name, XmlPart xml) throws XMLStreamException;
  }

  /** Counts what the parts really unpack to, whatever sizes they claim. */
  void eachPart(Predicate<String> wanted, PartReader reader) throws IOException {
    try (var zip = new ZipArchiveInputStream(new BufferedInputStream(file.get()))) {
      InputStream unpacked =
          BoundedInputStream.builder()
              .setInputStream(zip)
              .setMaxCount(MAX_UNPACKED_BYTES)
              .setOnMaxCount(
                  (most, count) -> {
                    throw tooLarge("over 1 GiB once unpacked");
                  })
              .get();
      try {
        for (ZipEntry part = zip.getNextEntry(); part != null; part = zip.getNextEntry()) {
          if (part.getMethod() != ZipEntry.DEFLATED && part.getMethod() != ZipEntry.STORED) {
            throw unreadable();
          }
          if (wanted.test(key(part.getName()))) {
            reader.read(key(part.getName()), new XmlPart(unpacked));
          }
          unpacked.transferTo(OutputStream.nullOutputStream());
        }
      } catch (IOException | XMLStreamException | IllegalArgumentException broken) {
        throw unreadable();
      }
    }
  }

  /** Names of parts ignore letter case. They are cut, since a thousand of them are kept. */
  static String key(String name) {
    return StringUtils.truncate(name, 300)
        .replace('\\', '/')
        .replaceFirst("^/", "")
        .toLowerCase(Locale.ROOT);
  }

  static UnreadableFile tooLarge(String what) {
    return new UnreadableFile(0, "The workbook has " + what + ". Save it as .csv.");
  }

  static UnreadableFile unreadable() {
    return new UnreadableFile(0, "The file is a ZIP archive, but not a readable .xlsx workbook.");
  }
}
