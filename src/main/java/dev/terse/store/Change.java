package dev.terse.store;

import java.util.stream.Stream;

/**
 * One entry in the log of changes. It says what to read again, never the new value.
 *
 * @param position its place in the order of commits, with no gaps
 * @param subject which one, where the topic has many
 */
public record Change(long position, Topic topic, String subject) {
  /** The kinds of thing that nodes keep in memory. */
  public enum Topic {
    LINK,
    KEYS,
    DOMAINS,
    BLOCKS,
    /** Written by a newer node during an upgrade, about something that this one does not keep. */
    UNKNOWN;

    static Topic named(String name) {
      return Stream.of(values())
          .filter(topic -> topic.name().equals(name))
          .findAny()
          .orElse(UNKNOWN);
    }
  }
}
