package dev.terse.transfer.file;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What whoever imports a file should know. Its size does not grow with the rows. */
final class Warnings {
  private static final int MAX_CODES_NAMED = 20;

  private final Set<String> texts = new LinkedHashSet<>();
  private final List<String> named = new ArrayList<>();
  private long pathsLeftOut;

  void add(String text) {
    texts.add(text);
  }

  void addPathsLeftOut(String code, long line) {
    if (++pathsLeftOut <= MAX_CODES_NAMED) {
      named.add("/" + code + " (line " + line + ")");
    }
  }

  List<String> all() {
    List<String> all = new ArrayList<>(texts);
    if (pathsLeftOut > 0) {
      long more = pathsLeftOut - named.size();
      all.add(
          "The paths below these codes cannot be expressed, so only the codes themselves redirect: "
              + String.join(", ", named)
              + (more > 0 ? String.format(Locale.ENGLISH, " and %,d more.", more) : "."));
    }
    return all;
  }
}
