package dev.terse.link;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UCharacterCategory;
import com.ibm.icu.lang.UProperty;
import dev.terse.code.Alphabet;
import dev.terse.code.Reserved;
import dev.terse.http.Input;
import dev.terse.http.Problem;
import java.text.Normalizer;
import java.util.Locale;

/** Which codes people may choose, and which spellings lead to a code. */
public final class Spelling {
  public static final int MAX_LENGTH = 128;

  /** What may cling to the end of a link in a sentence. */
  private static final String TRAILING = "/.,;:!?)]}>'\"…»’”。、，；：！？）」』";

  private static final int JOINER = 0x200d;

  private Spelling() {}

  /** Returns the alias as it was typed, or throws a problem that says what is wrong with it. */
  public static String alias(String alias) {
    Input.line("alias", alias, MAX_LENGTH);
    if (Reserved.word(alias)) {
      throw Problem.invalid("alias", "is a reserved word");
    }
    if (Alphabet.isPunctuation(alias.charAt(alias.length() - 1))) {
      throw Problem.invalid("alias", "must not end in - . _ or ~, which chat apps cut off");
    }
    checkCharacters("alias", alias);
    return alias;
  }

  /** The same for a code from another shortener, which may end in punctuation, or be api or app. */
  public static String imported(String code) {
    Input.line("code", code, MAX_LENGTH);
    if ((Reserved.word(code) && !Reserved.importable(code)) || trim(code).isEmpty()) {
      throw Problem.invalid("code", "is a reserved word");
    }
    checkCharacters("code", code);
    return code;
  }

  private static void checkCharacters(String field, String code) {
    int previous = ' ';
    for (int c : code.codePoints().toArray()) {
      if (!isVisible(c) && !continues(previous, c)) {
        throw Problem.invalid(
            field,
            "may hold letters, digits, emoji and - . _ ~ but not "
                + (c == ' '
                    ? "a space"
                    : c > ' ' && c < 0x7f ? "\"" + (char) c + "\"" : "U+%04X".formatted(c)));
      }
      previous = c;
    }
    if (previous == JOINER || !Normalizer.isNormalized(code, Normalizer.Form.NFC)) {
      throw Problem.invalid(field, "must be complete characters in Unicode's composed form, NFC");
    }
  }

  private static boolean isVisible(int c) {
    boolean emoji =
        c > 0x7f
            && (UCharacter.hasBinaryProperty(c, UProperty.EMOJI)
                || UCharacter.hasBinaryProperty(c, UProperty.EXTENDED_PICTOGRAPHIC));
    return (UCharacter.isLetterOrDigit(c) || Alphabet.isPunctuation(c) || emoji)
        && !UCharacter.hasBinaryProperty(c, UProperty.DEFAULT_IGNORABLE_CODE_POINT);
  }

  /** Marks follow a character. Invisible ones are allowed only as parts of an emoji. */
  private static boolean continues(int previous, int c) {
    if (UCharacter.hasBinaryProperty(c, UProperty.DEFAULT_IGNORABLE_CODE_POINT)) {
      return UCharacter.hasBinaryProperty(c, UProperty.EMOJI_COMPONENT)
          && c != previous
          && (c == 0xfe0f || previous > 0x7f)
          && (UCharacter.hasBinaryProperty(previous, UProperty.EMOJI)
              || UCharacter.hasBinaryProperty(previous, UProperty.EMOJI_COMPONENT));
    }
    int type = UCharacter.getType(c);
    return previous != ' '
        && (type == UCharacterCategory.NON_SPACING_MARK
            || type == UCharacterCategory.COMBINING_SPACING_MARK
            || type == UCharacterCategory.ENCLOSING_MARK);
  }

  /**
   * The same for every letter case, and with or without the selector that keyboards add to emoji.
   */
  public static String fold(String text) {
    if (isAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    String decomposed = Normalizer.normalize(text.replace("\uFE0F", ""), Normalizer.Form.NFD);
    return Normalizer.normalize(UCharacter.foldCase(decomposed, true), Normalizer.Form.NFC);
  }

  /** Drops a trailing slash and sentence punctuation. */
  public static String trim(String spelling) {
    int end = spelling.length();
    while (end > 0 && TRAILING.indexOf(spelling.charAt(end - 1)) >= 0) {
      end--;
    }
    return spelling.substring(0, end);
  }

  /** False for text that no link answers to, and that PostgreSQL may not even accept. */
  public static boolean mayLeadSomewhere(String spelling) {
    String code = trim(spelling);
    return !code.isEmpty()
        && spelling.length() <= 8 * MAX_LENGTH
        && code.indexOf('/') < 0
        && code.indexOf('\0') < 0;
  }

  static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0x7f) {
        return false;
      }
    }
    return true;
  }
}
