package dev.terse.click;

import dev.terse.destination.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that is kept of a visitor. Of a bot, only that it was one. */
record Profile(Agent agent, String referrer, String country) {
  static final Profile BOT = new Profile(Agent.BOT, "", "");
  static final Profile SOMEBODY = new Profile(Agent.SOMEBODY, Dimension.UNKNOWN, Dimension.UNKNOWN);

  private static final int MAX_HOST = 253;

  /** The host in a {@code Referer} header. Its path could identify a person, and is dropped. */
  static String referrerHost(@Nullable String referer) {
    if (referer == null || referer.isEmpty()) {
      return "Direct";
    }
    String host = Destination.hostNameOf(referer);
    boolean sane = !host.isEmpty() && host.length() <= MAX_HOST;
    for (int i = 0; sane && i < host.length(); i++) {
      char c = host.charAt(i);
      sane = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '_';
    }
    return sane ? host : Dimension.UNKNOWN;
  }

  /** The names that one click adds to in a {@link Breakdown}. */
  List<String> keys() {
    return agent.bot()
        ? List.of()
        : List.of(
            Dimension.REFERRER.key(referrer),
            Dimension.COUNTRY.key(country),
            Dimension.BROWSER.key(agent.browser()),
            Dimension.SYSTEM.key(agent.system()),
            Dimension.DEVICE.key(agent.device()));
  }
}
