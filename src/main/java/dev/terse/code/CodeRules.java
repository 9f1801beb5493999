package dev.terse.code;

import static com.ibm.icu.lang.UCharacter.hasBinaryProperty;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UCharacterCategory;
import com.ibm.icu.lang.UProperty;
import java.util.List;

/**
 * Which codes people may choose, and which paths belong to Terse itself. A check throws an {@link
 * IllegalArgumentException} whose message completes a sentence that starts with the field's name.
 */
public final class CodeRules {
  // This list never grows: a new word would take over somebody's stored alias.
  private static final List<String> RESERVED =
      List.of("api", "app", "actuator", "shorten", "favicon.ico", "robots.txt", ".well-known");

  private static final String RESERVED_WORD =
      "a reserved word, which Terse needs for its own addresses";
  private static final int JOINER = 0x200d;

  private CodeRules() {}

  public static boolean isReserved(String segment) {
    for (String word : RESERVED) {
      if (word.equalsIgnoreCase(segment)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a path, which starts with a slash, has a reserved first segment. */
  public static boolean isReservedPath(String path) {
    int end = path.indexOf('/', 1);
    return isReserved(path.substring(1, end < 0 ? path.length() : end));
  }

  /**
   * Whether a request for this path is a visit. Other shorteners issue "api" and "app" as codes, so
   * those two words alone are visits too.
   */
  public static boolean isVisitPath(String path) {
    return !isReservedPath(path) || path.equalsIgnoreCase("/api") || path.equalsIgnoreCase("/app");
  }

  /**
   * Checks a code that somebody chose, which is in Unicode's composed form. Returns it unchanged.
   */
  public static String alias(String alias) {
    if (isReserved(alias)) {
      throw new IllegalArgumentException("is " + RESERVED_WORD);
    }
    if (Alphabet.isPunctuation(alias.charAt(alias.length() - 1))) {
      throw new IllegalArgumentException("must not end in - . _ or ~, which chat apps cut off");
    }
    return checkSegments(alias, "");
  }

  /**
   * Checks a code from another shortener, which may hold more punctuation, end in it, or be api or
   * app.
   */
  public static String imported(String code) {
    if (isReserved(code) && !isVisitPath("/" + code)) {
      throw new IllegalArgumentException("is " + RESERVED_WORD);
    }
    if (!code.startsWith("/") && !new ShortCode(0, code).isPossible()) {
      throw new IllegalArgumentException("must start with a segment that is more than punctuation");
    }
    if (code.endsWith("+")) {
      throw new IllegalArgumentException("must not end in +, which asks for the preview page");
    }
    return checkSegments(code, " ! $ & ' ( ) * + , ; = : @");
  }

  private static String checkSegments(String code, String alsoAllowed) {
    String[] segments = code.split("/", -1);
    if (segments.length > 1 && isReserved(segments[0])) {
      throw new IllegalArgumentException("starts with " + RESERVED_WORD);
    }
    for (String segment : segments) {
      if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
        throw new IllegalArgumentException("must not have an empty segment, or . or .. as one");
      }
      checkCharacters(segment, alsoAllowed);
    }
    return code;
  }

  private static void checkCharacters(String segment, String alsoAllowed) {
    int previous = ' ';
    for (int c : segment.codePoints().toArray()) {
      if (!isVisible(c) && !continues(previous, c) && (c == ' ' || alsoAllowed.indexOf(c) < 0)) {
        String name = c > ' ' && c < 0x7f ? "\"" + (char) c + "\"" : "U+%04X".formatted(c);
        throw new IllegalArgumentException(
            "may hold letters, digits, emoji and / - . _ ~"
                + alsoAllowed
                + " but not "
                + (c == ' ' ? "a space" : name));
      }
      previous = c;
    }
    if (previous == JOINER) {
      throw new IllegalArgumentException("must not end in an incomplete emoji");
    }
  }

  private static boolean isVisible(int c) {
    boolean emoji =
        c > 0x7f
            && (hasBinaryProperty(c, UProperty.EMOJI)
                || hasBinaryProperty(c, UProperty.EXTENDED_PICTOGRAPHIC));
    return (UCharacter.isLetterOrDigit(c) || Alphabet.isPunctuation(c) || emoji)
        && !hasBinaryProperty(c, UProperty.DEFAULT_IGNORABLE_CODE_POINT);
  }

  /**
   * A combining mark may follow any character. An invisible character is allowed only within an
   * emoji.
   */
  private static boolean continues(int previous, int c) {
    if (hasBinaryProperty(c, UProperty.DEFAULT_IGNORABLE_CODE_POINT)) {
      return hasBinaryProperty(c, UProperty.EMOJI_COMPONENT)
          && c != previous
          && (c == 0xfe0f || previous > 0x7f)
          && (hasBinaryProperty(previous, UProperty.EMOJI)
              || hasBinaryProperty(previous, UProperty.EMOJI_COMPONENT));
    }
    int type = UCharacter.getType(c);
    return previous != ' '
        && (type == UCharacterCategory.NON_SPACING_MARK
            || type == UCharacterCategory.COMBINING_SPACING_MARK
            || type == UCharacterCategory.ENCLOSING_MARK);
  }
}
