package dev.terse.layout;

/** A fault of a whole file, for which none of it is imported. */
public final class UnreadableFile extends RuntimeException {
  private final long line;

  /** Takes 0 if no one line is at fault. */
  public UnreadableFile(long line, String detail) {
    super(detail, null, false, false);
    this.line = line;
  }

  public long line() {
    return line;
  }
}
