package dev.terse.destination;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a bracketed IPv6 address, and writes it in the URL standard's shortest form. */
final class Ipv6 {
  private static final Pattern PIECE = Pattern.compile("[0-9a-fA-F]{1,4}");
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern DOTTED =
      Pattern.compile(String.join("\\.", Collections.nCopies(4, OCTET)));

  private Ipv6() {}

  static String parse(String input) {
    if (!input.endsWith("]")) {
      throw invalid();
    }
    String[] halves = input.substring(1, input.length() - 1).split("::", -1);
    List<Integer> pieces = pieces(halves[0], halves.length == 1);
    if (halves.length == 2) {
      List<Integer> tail = pieces(halves[1], true);
      // "::" stands for at least one piece.
      pieces.addAll(Collections.nCopies(Math.max(1, 8 - pieces.size() - tail.size()), 0));
      pieces.addAll(tail);
    }
    if (halves.length > 2 || pieces.size() != 8) {
      throw invalid();
    }
    return "[" + compress(pieces) + "]";
  }

  private static List<Integer> pieces(String text, boolean endsAddress) {
    List<Integer> pieces = new ArrayList<>();
    String[] parts = text.isEmpty() ? new String[0] : text.split(":", -1);
    for (int i = 0; i < parts.length; i++) {
      Matcher dotted = DOTTED.matcher(parts[i]);
      if (PIECE.matcher(parts[i]).matches()) {
        pieces.add(Integer.parseInt(parts[i], 16));
      } else if (endsAddress && i == parts.length - 1 && dotted.matches()) {
        for (int group : new int[] {1, 3}) {
          pieces.add(
              Integer.parseInt(dotted.group(group)) << 8
                  | Integer.parseInt(dotted.group(group + 1)));
        }
      } else {
        throw invalid();
      }
    }
    return pieces;
  }

  /** Leaves out the first of the longest runs of two or more zeros. */
  private static String compress(List<Integer> pieces) {
    for (int run = 8; run > 1; run--) {
      int start = Collections.indexOfSubList(pieces, Collections.nCopies(run, 0));
      if (start >= 0) {
        return hex(pieces.subList(0, start)) + "::" + hex(pieces.subList(start + run, 8));
      }
    }
    return hex(pieces);
  }

  private static String hex(List<Integer> pieces) {
    return pieces.stream().map(Integer::toHexString).collect(Collectors.joining(":"));
  }

  private static RefusedUrl invalid() {
    return new RefusedUrl("has a host that is not a valid IPv6 address");
  }
}
