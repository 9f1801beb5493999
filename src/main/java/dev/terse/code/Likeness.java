package dev.terse.code;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How much two {@linkplain ShortCode#loose loose} codes look alike. */
public final class Likeness {
  private static final String USUAL_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789";

  /** A longer code has too many slips to try, and shares a long start or end with each of them. */
  private static final int LONGEST_WITH_SLIPS = 40;

  private static final double ENOUGH = 0.2;

  private Likeness() {}

  /** The texts that are one letter too many, too few, wrong or swapped away from this one. */
  public static Set<String> slipsOf(String text) {
    List<String> letters = text.codePoints().mapToObj(Character::toString).toList();
    Set<String> slips = new HashSet<>();
    for (int i = 0; letters.size() <= LONGEST_WITH_SLIPS && i <= letters.size(); i++) {
      String head = String.join("", letters.subList(0, i));
      String tail = text.substring(head.length());
      String after = i == letters.size() ? "" : tail.substring(letters.get(i).length());
      slips.add(head + after);
      for (int letter : (USUAL_LETTERS + text).codePoints().distinct().toArray()) {
        slips.add(head + Character.toString(letter) + tail);
        slips.add(head + Character.toString(letter) + after);
      }
      if (!after.isEmpty()) {
        String next = letters.get(i + 1);
        slips.add(head + next + letters.get(i) + after.substring(next.length()));
      }
    }
    return slips;
  }

  /**
   * Returns the candidates that may have been meant, the likeliest first. Those that are one slip
   * away lead, and the others follow by the share of three-letter pieces that they have in common.
   */
  public static List<String> rank(String typed, Collection<String> candidates) {
    Set<String> slips = slipsOf(typed);
    Set<String> pieces = trigrams(typed);
    ToDoubleFunction<String> score =
        code ->
            (slips.contains(code) ? 1 : 0)
                + (code.startsWith(typed) || code.endsWith(typed) ? ENOUGH : 0)
                + overlap(pieces, trigrams(code));
    return candidates.stream()
        .distinct()
        .filter(code -> score.applyAsDouble(code) >= ENOUGH)
        .sorted(
            Comparator.comparingDouble(score).reversed().thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** The spaces make a code's start count most. */
  private static Set<String> trigrams(String code) {
    String padded = "  " + code + " ";
    return IntStream.rangeClosed(0, code.length())
        .mapToObj(start -> padded.substring(start, start + 3))
        .collect(Collectors.toSet());
  }

  private static double overlap(Set<String> one, Set<String> other) {
    long common = one.stream().filter(other::contains).count();
    return (double) common / (one.size() + other.size() - common);
  }
}
