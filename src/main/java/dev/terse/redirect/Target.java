package dev.terse.redirect;

import org.jspecify.annotations.Nullable;

/**
 * What a visit needs to know of a link. Times are milliseconds since 1970.
 *
 * @param url empty if the link is gone, so that no cache holds a destination that it cannot serve
 * @param limited whether it has {@code maxVisits}, which only PostgreSQL can count
 */
record Target(
    long linkId,
    String code,
    String url,
    String host,
    int status,
    boolean forwardQuery,
    long startsAt,
    long expiresAt,
    boolean limited,
    @Nullable String passwordHash) {

  boolean isProtected() {
    return limited || passwordHash != null;
  }

  /** Roughly the bytes that it takes in a cache, with its key. */
  int weight() {
    return 400 + url.length() + host.length();
  }
}
