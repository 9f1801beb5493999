package dev.terse.transfer.backup;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last entry of a backup, which is a ZIP file. Each table is an entry of its own, in the text
 * format of PostgreSQL's {@code COPY}.
 *
 * @param schema the last migration that the database had, under which the tables must be read
 * @param links absent in format 1, where every row of the link table is a link
 */
record Manifest(
    int format, int schema, Instant createdAt, List<Part> tables, @Nullable Long links) {
  static final int FORMAT = 3;
  static final String ENTRY = "manifest.json";

  /** One table, with the SHA-256 of its entry. */
  record Part(String name, List<String> columns, long rows, String sha256) {
    String entry() {
      return name + ".copy";
    }

    String target() {
      return name + " (" + String.join(", ", columns) + ")";
    }
  }
}
