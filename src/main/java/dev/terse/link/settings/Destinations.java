package dev.terse.link.settings;

import dev.terse.platform.store.Digest;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The URLs to which a working link can send a visitor. A choice among them is a position in {@link
 * #all}.
 */
public record Destinations(String url, List<Rule> rules, List<Variant> split) {
  public static final Destinations NONE = new Destinations("", List.of(), List.of());

  /** The choice of {@code url}. Rules follow it, so a rule's choice is its number. */
  public static final int USUAL = 0;

  public List<String> all() {
    return IntStream.rangeClosed(0, rules.size() + split.size()).mapToObj(this::at).toList();
  }

  public String at(int choice) {
    return choice == USUAL
        ? url
        : choice <= rules.size()
            ? rules.get(choice - 1).url()
            : split.get(choice - 1 - rules.size()).url();
  }

  /** Whether visitors can differ in where they go. */
  public boolean vary() {
    return !rules.isEmpty() || !split.isEmpty();
  }

  /** Chooses the first rule that holds, or else the usual destination. */
  public int byRule(Visitor visitor, long now) {
    for (int i = 0; i < rules.size(); i++) {
      if (rules.get(i).when().holds(visitor, now)) {
        return i + 1;
      }
    }
    return USUAL;
  }

  /**
   * Chooses a variant by a number from 0 up to 1. A small change of the weights moves only a few
   * visitors.
   */
  public int bySplit(double fraction) {
    long total = 0;
    for (Variant variant : split) {
      total += variant.weight();
    }
    double left = fraction * total;
    int variant = 0;
    while (variant < split.size() - 1 && left >= split.get(variant).weight()) {
      left -= split.get(variant++).weight();
    }
    return 1 + rules.size() + variant;
  }

  /** What statistics store for each choice, in place of its URL. */
  public List<Long> digests() {
    return IntStream.rangeClosed(0, rules.size() + split.size())
        .mapToObj(choice -> digest(at(choice), choice > rules.size()))
        .toList();
  }

  /**
   * A destination's digest, which is a stored format. Its lowest bit says whether a split chose it.
   */
  public static long digest(String url, boolean bySplit) {
    return Digest.small(url) << 1 | (bySplit ? 1 : 0);
  }

  /** The URL's {@link Digest#small} digest, which is all of a destination's but the lowest bit. */
  public static long ofUrl(long digest) {
    return digest >>> 1;
  }
}
