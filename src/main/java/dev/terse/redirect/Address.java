package dev.terse.redirect;

import dev.terse.link.Spelling;

/** A code as a visitor spelt it, on a domain. */
record Address(int domainId, String spelling) {
  static final int GROUPS = 1 << 16;

  /** A number that every spelling of a code shares, with few other codes. */
  static int group(String spelling) {
    int hash = Spelling.fold(Spelling.trim(spelling)).hashCode();
    return (hash ^ hash >>> 16) & (GROUPS - 1);
  }

  /** Reads the subject of a change to a link. */
  static Address parse(String subject) {
    int slash = subject.indexOf('/');
    return new Address(Integer.parseInt(subject.substring(0, slash)), subject.substring(slash + 1));
  }
}
