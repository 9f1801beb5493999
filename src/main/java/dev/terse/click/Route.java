package dev.terse.click;

import dev.terse.link.visit.Target;
import org.jspecify.annotations.Nullable;

/**
 * Which destination and which code a click took, and whether it came from a QR code. A click with
 * no route went to its link's first destination by its first code.
 *
 * @param destination a {@linkplain Destinations#digest digest}, or 0
 * @param code the position among the link's codes
 */
record Route(long destination, int code, boolean scan) {
  /** Returns null for a link that needs no routes stored, as a plain one does not. */
  static @Nullable Route of(Target target, int choice, @Nullable String query) {
    boolean scan =
        query != null && query.contains("qr=1") && ("&" + query + "&").contains("&qr=1&");
    return target.digests().isEmpty() && target.code().number() == 0 && !scan
        ? null
        : new Route(
            target.digests().isEmpty() ? 0 : target.digests().get(choice),
            target.code().number(),
            scan);
  }

  void addTo(Breakdown breakdown, Slot slot, long clicks) {
    if (scan) {
      breakdown.add(
          Dimension.SCAN.key(Integer.toString(slot.quarter() % Slot.QUARTERS_A_DAY)), clicks);
    }
    if (destination != 0) {
      breakdown.add(
          Dimension.DESTINATION.key(Long.toString(destination, Character.MAX_RADIX)), clicks);
    }
    if (code != 0) {
      breakdown.add(Dimension.CODE.key(Integer.toString(code, Character.MAX_RADIX)), clicks);
    }
  }

  /** Reads a digest or a position from its name in a breakdown. */
  static long number(String name) {
    return Long.parseLong(name, Character.MAX_RADIX);
  }
}
