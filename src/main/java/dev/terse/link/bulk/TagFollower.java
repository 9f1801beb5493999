package dev.terse.link.bulk;

import dev.terse.access.Caller;

/** Things that choose links by a tag, and would be left with none if the tag were renamed. */
public interface TagFollower {
  /** What people call one of these things, such as "webhook". */
  String noun();

  int countUsing(String tag);

  /** Runs in the transaction that ends the rename. */
  void follow(Caller caller, String oldTag, String newTag);
}
