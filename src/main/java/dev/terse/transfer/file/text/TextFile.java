package dev.terse.transfer.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.CharsetDetector;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A text file, with its encoding. */
record TextFile(IOSupplier<InputStream> file, Charset charset, boolean guessed) {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final int START_CHARS = 1 << 20;

  private static final int BLOCK = 1 << 16;

  static TextFile of(IOSupplier<InputStream> file, @Nullable Charset given) throws IOException {
    return new TextFile(file, given == null ? detect(file) : given, given == null);
  }

  /** Fails on a line that is too long to hold in memory. */
  BufferedReader open() throws IOException {
    BufferedReader reader =
        new BufferedReader(
            new FilterReader(new InputStreamReader(file.get(), charset)) {
              private int run;

              @Override
              public int read(char[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                for (int i = offset; i < offset + count; i++) {
                  run = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : run + 1;
                }
                if (run > START_CHARS) {
                  throw new UnreadableFile(0, "A line has more than 1,048,576 characters.");
                }
                return count;
              }
            });
    return withoutMark(reader);
  }

  /** Passes on each line with its number, which counts from 1. */
  void forEachLine(ObjLongConsumer<String> each) throws IOException {
    try (BufferedReader reader = open()) {
      long number = 0;
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        each.accept(line, ++number);
      }
    }
  }

  /** For a reader that needs no lines, and has limits of its own. */
  BufferedReader openUnlimited() throws IOException {
    return withoutMark(new BufferedReader(new InputStreamReader(file.get(), charset)));
  }

  /** Enough of the text to find its header in. */
  String start() throws IOException {
    try (Reader reader = openUnlimited()) {
      char[] start = new char[START_CHARS];
      return new String(start, 0, Math.max(0, reader.read(start)));
    }
  }

  List<String> remarks() {
    return guessed && charset.equals(WINDOWS)
        ? List.of(
            "The file is not UTF-8, so it was read as Windows-1252. If its letters come out wrong,"
                + " set encoding.")
        : List.of();
  }

  private static BufferedReader withoutMark(BufferedReader reader) throws IOException {
    reader.mark(1);
    if (reader.read() != '\uFEFF') {
      reader.reset();
    }
    return reader;
  }

  /**
   * ICU is asked only which Unicode encoding this is, if any. Its guesses among the others are
   * unreliable on files that are mostly URLs.
   */
  private static Charset detect(IOSupplier<InputStream> file) throws IOException {
    byte[] sample = sample(file);
    return sample.length == 0
        ? UTF_8
        : Stream.of(new CharsetDetector().setText(sample).detectAll())
            .filter(match -> match.getName().startsWith("UTF-") && match.getConfidence() >= 25)
            .findFirst()
            .map(match -> Charset.forName(match.getName()))
            .orElse(WINDOWS);
  }

  /**
   * Returns a megabyte from where the file stops being plain ASCII, since that reads the same in
   * every encoding.
   */
  private static byte[] sample(IOSupplier<InputStream> file) throws IOException {
    try (InputStream in = new BufferedInputStream(file.get(), BLOCK)) {
      while (true) {
        in.mark(BLOCK);
        byte[] block = in.readNBytes(BLOCK);
        if (block.length == 0 || IntStream.range(0, block.length).anyMatch(at -> block[at] <= 0)) {
          in.reset();
          return in.readNBytes(16 * BLOCK);
        }
      }
    }
  }
}
