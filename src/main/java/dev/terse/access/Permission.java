package dev.terse.access;

/** What a route needs of its caller. */
public enum Permission {
  /** {@code POST /shorten} with no option but {@code secret} and {@code reuse}. */
  SHORTEN,
  CREATE,
  READ,
  EDIT,
  METRICS,
  ADMIN
}
