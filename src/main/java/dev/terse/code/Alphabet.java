package dev.terse.code;

import java.math.BigInteger;
import java.util.Locale;

/** The symbols that generated codes are made of: 2 to 66 of RFC 3986's unreserved characters. */
public record Alphabet(String symbols) {
  private static final String DIGITS = "0123456789";
  private static final String UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final String LOWER = "abcdefghijklmnopqrstuvwxyz";
  private static final String PUNCTUATION = "-._~";
  private static final String UNRESERVED = DIGITS + UPPER + LOWER + PUNCTUATION;

  public static final Alphabet BASE36 = new Alphabet(DIGITS + LOWER);
  public static final Alphabet BASE62 = new Alphabet(DIGITS + UPPER + LOWER);
  public static final Alphabet BASE66 = new Alphabet(UNRESERVED);

  public Alphabet {
    if (symbols.length() < 2
        || symbols.chars().distinct().count() != symbols.length()
        || !symbols.chars().allMatch(c -> UNRESERVED.indexOf(c) >= 0)
        || symbols.chars().allMatch(Alphabet::isPunctuation)) {
      throw new IllegalArgumentException(
          "must be base62, base66, base36, or 2 to 66 distinct characters from A-Z a-z 0-9 - . _ ~"
              + " with at least one letter or digit");
    }
  }

  /** Reads an alphabet's name, or the symbols themselves. */
  public static Alphabet of(String text) {
    // "base64" is six distinct characters, but nobody who types it means those six.
    if (!text.matches("(?i)base\\d{1,3}")) {
      return new Alphabet(text);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "base36" -> BASE36;
      case "base62" -> BASE62;
      case "base66" -> BASE66;
      default ->
          throw new IllegalArgumentException(
              "must be base62, base66, base36, or the symbols themselves");
    };
  }

  /** Whether a code may not end in this character, because chat apps cut it off a link. */
  public static boolean isPunctuation(int character) {
    return PUNCTUATION.indexOf(character) >= 0;
  }

  public int size() {
    return symbols.length();
  }

  public boolean spells(String code) {
    return code.chars().allMatch(c -> symbols.indexOf(c) >= 0);
  }

  /** The share of this alphabet's symbols that the other has too. */
  public double shareIn(Alphabet other) {
    return (double) symbols.chars().filter(c -> other.symbols.indexOf(c) >= 0).count() / size();
  }

  /** Every string of this length. */
  public BigInteger space(int length) {
    return BigInteger.valueOf(size()).pow(length);
  }

  /** The strings of this length that do not end in punctuation. */
  public BigInteger issuable(int length) {
    long endings = symbols.chars().filter(c -> !isPunctuation(c)).count();
    return space(length - 1).multiply(BigInteger.valueOf(endings));
  }
}
