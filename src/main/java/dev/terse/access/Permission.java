package dev.terse.access;

/** What a route needs of its caller. */
public enum Permission {
  /** Ask who one is. */
  SELF,
  /** {@code POST /shorten} with no option but {@code secret} and {@code reuse}. */
  SHORTEN,
  CREATE,
  READ,
  /** Read the links of every owner, apart from their protected destinations. */
  READ_ALL,
  /** Read the links of a private domain without being one of its owners. */
  READ_PRIVATE,
  EDIT,
  /** Edit the links of every owner, see their protected destinations, and hand them over. */
  EDIT_ALL,
  METRICS,
  ADMIN,
  /** Make keys that belong to no person. A personal key never has this. */
  ISSUE_KEYS,
  /** Make personal keys. It comes with a person's login, and with no role. */
  OWN_KEYS
}
