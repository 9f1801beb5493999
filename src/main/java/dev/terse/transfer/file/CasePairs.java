package dev.terse.transfer.file;

import dev.terse.code.ShortCode;
import dev.terse.platform.store.Digest;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Finds the codes of a file that differ from another only in letter case. Their hashes go to a
 * scratch file, and are compared a share at a time, so that ten million codes need little memory.
 */
final class CasePairs implements Closeable {
  private static final int CODES_A_PASS = 100_000;

  /** With more than these, letter case plainly matters throughout the file. */
  private static final int MAX_FOUND = 50_000;

  /** Keeps a file from being made to fill one share. */
  private final String salt = UUID.randomUUID().toString();

  private final Runnable checkpoint;
  private final FileChannel scratch;
  private final DataOutputStream out;
  private final Set<Long> found = new HashSet<>();
  private long codes;

  CasePairs(Path folder, Runnable checkpoint) throws IOException {
    this.checkpoint = checkpoint;
    scratch =
        FileChannel.open(
            Files.createTempFile(folder, "terse-codes-", ""),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(scratch)));
  }

  void add(ShortCode code) {
    try {
      out.writeLong(folded(code));
      out.writeInt((int) Digest.small(ShortCode.compose(code.text())));
      codes++;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  void compare() throws IOException {
    out.flush();
    long passes = (codes + CODES_A_PASS - 1) / CODES_A_PASS;
    for (long pass = 0; pass < passes && found.size() <= MAX_FOUND; pass++) {
      checkpoint.run();
      DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(Channels.newInputStream(scratch.position(0)), 1 << 16));
      Map<Long, Integer> spellings = new HashMap<>();
      for (long n = 0; n < codes; n++) {
        long folded = in.readLong();
        int exact = in.readInt();
        if (Math.floorMod(folded, passes) == pass
            && spellings.computeIfAbsent(folded, key -> exact) != exact) {
          found.add(folded);
        }
      }
    }
  }

  boolean any() {
    return !found.isEmpty();
  }

  boolean has(ShortCode code) {
    return any() && (found.size() > MAX_FOUND || found.contains(folded(code)));
  }

  private long folded(ShortCode code) {
    return Digest.shortened(salt + ShortCode.fold(code.toString())).getLeastSignificantBits();
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
