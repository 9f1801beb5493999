package dev.terse.transfer.file.text;

import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.io.Reader;

/** Splits a MySQL dump into words, quoted texts and single symbols, and drops its comments. */
final class SqlTokens {
  static final int END = -1;
  static final int WORD = -2;
  static final int TEXT = -3;

  /** A name in backticks. */
  static final int NAME = -4;

  private final Reader source;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder text = new StringBuilder();
  private int at;
  private int end;
  private long line = 1;
  private int kind;

  SqlTokens(Reader source) {
    this.source = source;
  }

  /** One of the constants, or the symbol itself. */
  int kind() {
    return kind;
  }

  /** A text that is longer than a cell may be is cut to one character over that limit. */
  String text() {
    return text.toString();
  }

  long line() {
    return line;
  }

  boolean is(String word) {
    return kind == WORD && text.length() == word.length() && word.equalsIgnoreCase(text());
  }

  int next() throws IOException {
    text.setLength(0);
    int c = firstOfToken();
    if (c == '\'' || c == '"' || c == '`') {
      quoted(c);
      kind = c == '`' ? NAME : TEXT;
    } else if (isInWord(c)) {
      keep(c);
      while (isInWord(peek())) {
        keep(take());
      }
      kind = WORD;
    } else {
      kind = c;
    }
    return kind;
  }

  private int firstOfToken() throws IOException {
    while (true) {
      int c = take();
      if (c == '#' || (c == '-' && peek() == '-')) {
        while (c != END && c != '\n' && c != '\r') {
          c = take();
        }
      } else if (c == '/' && peek() == '*') {
        take();
        do {
          c = take();
        } while (c != END && (c != '*' || peek() != '/'));
        take();
      } else if (c == END || c > ' ') {
        return c;
      }
    }
  }

  private void quoted(int quote) throws IOException {
    for (int c = take(); c != quote || peek() == quote; c = take()) {
      if (c == END) {
        throw cutShort();
      }
      keep(c == quote ? take() : c == '\\' && quote != '`' ? escaped(take()) : c);
    }
  }

  private static int escaped(int c) {
    int known = "0bnrtZ".indexOf(c);
    return known < 0 ? c : "\0\b\n\r\t\u001a".charAt(known);
  }

  UnreadableFile cutShort() {
    return new UnreadableFile(
        line, "The dump ends in the middle of a statement, so it is cut short.");
  }

  private static boolean isInWord(int c) {
    return c > 0x7f || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private void keep(int c) {
    if (text.length() <= Table.MAX_CELL) {
      text.append((char) c);
    }
  }

  private int peek() throws IOException {
    if (at == end) {
      at = 0;
      end = Math.max(0, source.read(buffer));
    }
    return at == end ? END : buffer[at];
  }

  private int take() throws IOException {
    int c = peek();
    if (c != END) {
      at++;
    }
    if (c == '\n' || (c == '\r' && peek() != '\n')) {
      line++;
    }
    return c;
  }
}
