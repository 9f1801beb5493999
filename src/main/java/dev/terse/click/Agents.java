package dev.terse.click;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads user agents. A new one costs hundreds of regular expressions, so results are cached. */
final class Agents {
  private static final Pattern SANE_NAME = Pattern.compile("[\\p{L}\\d][\\p{L}\\d .()!/+_-]{0,39}");

  private final Cache<String, Agent> known =
      Caffeine.newBuilder().maximumSize(5000).executor(Runnable::run).build();

  /** Returns null if the answer needs {@link #parse}. */
  @Nullable Agent recognize(String userAgent) {
    Agent agent = known.getIfPresent(userAgent);
    if (agent == null && Bots.include(userAgent)) {
      agent = Agent.BOT;
      known.put(userAgent, agent);
    }
    return agent;
  }

  /** Takes about a millisecond, for a user agent that was not recognized. */
  Agent parse(String userAgent) {
    AgentPatterns patterns = AgentPatterns.get();
    String system = name(patterns.systems().parse(userAgent).family);
    Agent agent =
        patterns.isCrawler(userAgent)
            ? Agent.BOT
            : new Agent(
                false,
                browser(name(patterns.browsers().parse(userAgent).family)),
                system.replace("Mac OS X", "macOS"),
                device(userAgent, system));
    known.put(userAgent, agent);
    return agent;
  }

  /** Some families are cut from the user agent itself, which anybody can write. */
  private static String name(@Nullable String family) {
    return family == null || family.equals("Other") || !SANE_NAME.matcher(family).matches()
        ? Dimension.UNKNOWN
        : family;
  }

  /** The device class already says "mobile". */
  private static String browser(String family) {
    return family
        .replaceFirst("^Mobile (?=Safari)", "")
        .replaceFirst("( Mobile)?( iOS| WebView| UI/WKWebView)?$", "");
  }

  /**
   * An iPad calls itself a Mac. Its apps and other browsers give it away, but its Safari does not.
   */
  static boolean isDisguisedIpad(String userAgent) {
    return userAgent.contains("Macintosh")
        && Stream.of("Mobile/", "CriOS/", "FxiOS/", "EdgiOS/").anyMatch(userAgent::contains);
  }

  static String device(String userAgent, String system) {
    if (Stream.of("SmartTV", "SMART-TV", " TV", "CrKey", "PlayStation", "Xbox", "Nintendo")
        .anyMatch(userAgent::contains)) {
      return "TV or console";
    } else if (userAgent.contains("iPad")
        || userAgent.contains("Tablet;")
        || isDisguisedIpad(userAgent)) {
      return "Tablet";
    } else if (userAgent.contains("Mobi")
        || userAgent.contains("iPhone")
        || Bots.isPhoneApp(userAgent)) {
      return "Mobile";
    } else if (system.equalsIgnoreCase("Android")) {
      return "Tablet";
    }
    return system.equals(Dimension.UNKNOWN) ? Dimension.UNKNOWN : "Desktop";
  }
}
