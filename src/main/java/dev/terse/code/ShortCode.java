package dev.terse.code;

import com.ibm.icu.lang.UCharacter;
import dev.terse.destination.Percent;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A code on a domain, as somebody spelt it. This class alone decides which stored code a spelling
 * leads to: it lists the index keys to try, and the first one that a link has wins.
 */
public record ShortCode(int domainId, String text) {
  public static final int MAX_LENGTH = 128;

  /** No spelling of a code is longer, even with its accents decomposed and punctuation after it. */
  private static final int MAX_SPELLING = 8 * MAX_LENGTH;

  /** The characters that may stick to the end of a link in a sentence. */
  private static final String TRAILING = "/.,;:!?)]}>'\"…»’”。、，；：！？）」』";

  /**
   * An entry in a unique index of links. Every link has its exact key. A link that ignores letter
   * case also has its folded key.
   */
  public record Key(int domainId, String text, boolean folded) {}

  /** Reads a request's path, which starts with a slash. */
  public static ShortCode ofPath(int domainId, String path) {
    return new ShortCode(domainId, Percent.decode(path.substring(1)));
  }

  /** Reads what {@link #toString} writes. */
  public static ShortCode parse(String text) {
    int slash = text.indexOf('/');
    return new ShortCode(Integer.parseInt(text.substring(0, slash)), text.substring(slash + 1));
  }

  public Key exactKey() {
    return new Key(domainId, text, false);
  }

  public Key foldedKey() {
    return new Key(domainId, fold(text), true);
  }

  /**
   * A visit tries the exact code, then the code without trailing punctuation, then that in any
   * letter case.
   */
  public List<Key> visitKeys() {
    ShortCode trimmed = trimmed();
    return isStorable()
        ? Stream.of(exactKey(), trimmed.exactKey(), trimmed.composedKey(), trimmed.foldedKey())
            .distinct()
            .toList()
        : List.of();
  }

  /**
   * The API forgives letter case as a visit does, but not punctuation, because it can delete a
   * link.
   */
  public List<Key> apiKeys() {
    return isStorable()
        ? Stream.of(exactKey(), composedKey(), foldedKey()).distinct().toList()
        : List.of();
  }

  /**
   * If no visit key has a link, a visit tries these codes, longest first, for one that forwards
   * paths.
   */
  public List<ShortCode> leading() {
    List<ShortCode> leading = new ArrayList<>();
    String path = trimmed().text;
    int slash = path.indexOf('/');
    for (;
        slash > 0 && slash <= MAX_SPELLING && leading.size() < MAX_LENGTH / 2;
        slash = path.indexOf('/', slash + 1)) {
      leading.add(0, new ShortCode(domainId, path.substring(0, slash)));
    }
    return leading;
  }

  /**
   * The keys of one of the {@link #leading} codes. Punctuation is not dropped in the middle of a
   * path.
   */
  public List<Key> leadingKeys() {
    return trimmed().equals(this) || !isStorable() ? visitKeys() : List.of(exactKey());
  }

  private Key composedKey() {
    return new Key(domainId, compose(text), false);
  }

  /** Returns false for text that no link can answer to, not even by forwarding a path. */
  public boolean isPossible() {
    return firstSegment().isStorable();
  }

  /** Returns false for text that is no code's spelling, and that PostgreSQL may not even accept. */
  private boolean isStorable() {
    return !trimmed().text.isEmpty() && text.length() <= MAX_SPELLING && text.indexOf('\0') < 0;
  }

  public boolean hasSlash() {
    return text.indexOf('/') >= 0;
  }

  public ShortCode firstSegment() {
    int slash = text.indexOf('/');
    return slash < 0 ? this : new ShortCode(domainId, text.substring(0, slash));
  }

  /** Cuts this path to as many segments as a stored code has. Cutting gh/a/b to GH gives gh. */
  public ShortCode cutTo(String stored) {
    int slash = text.indexOf('/');
    for (int other = stored.indexOf('/');
        other >= 0 && slash >= 0;
        other = stored.indexOf('/', other + 1)) {
      slash = text.indexOf('/', slash + 1);
    }
    return slash < 0 || slash >= trimmed().text.length()
        ? this
        : new ShortCode(domainId, text.substring(0, slash));
  }

  /** Codes are stored in Unicode's composed form, NFC. */
  public static String compose(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Drops a trailing slash and sentence punctuation. */
  public ShortCode trimmed() {
    int end = text.length();
    while (end > 0 && TRAILING.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return end == text.length() ? this : new ShortCode(domainId, text.substring(0, end));
  }

  /** Removes differences of letter case, and the variation selector that keyboards add to emoji. */
  public static String fold(String text) {
    if (isAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    String decomposed = Normalizer.normalize(text.replace("\uFE0F", ""), Normalizer.Form.NFD);
    return compose(UCharacter.foldCase(decomposed, true));
  }

  /**
   * Every code that is stored or visited comes here several times, and a stream would be slower.
   */
  public static boolean isAscii(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  /** What is left of a go-link's code without letter case, hyphens, underscores and dots. */
  public String loose() {
    return fold(text).replaceAll("[-_.]", "");
  }

  /** The change log stores this form, so nodes of every release must agree on it. */
  @Override
  public String toString() {
    return domainId + "/" + text;
  }
}
