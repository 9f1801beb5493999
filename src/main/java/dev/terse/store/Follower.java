package dev.terse.store;

/** Something held in memory that the log of changes keeps fresh. */
public interface Follower {
  /** Takes in a change. It may hear of one twice, and of its own node's early. */
  void changed(Change change);

  /** Forgets everything, since changes up to this position may have been missed. */
  void lostPlace(long position);
}
