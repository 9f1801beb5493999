package dev.terse.click;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.link.Code;
import dev.terse.link.Link;
import dev.terse.link.edit.PastDestinations;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Names the destinations and codes in one link's breakdown, which stores them as numbers. */
@Component
record RouteRankings(PastDestinations past, Domains domains) {

  List<Statistics.Share> codes(Link link, List<Statistics.Share> shares) {
    Map<Long, Long> clicks = byNumber(shares, Dimension.CODE);
    clicks.put(0L, unrecorded(shares, Dimension.CODE));
    Map<String, Long> named = new HashMap<>();
    List<Code> codes = link.codes();
    for (int number = 0; number < codes.size(); number++) {
      Code code = codes.get(number);
      String text = code.equals(link.shownCode()) ? link.code() : code.text();
      String host =
          code.domainId() == link.domainId() ? "" : domains.byId(code.domainId()).host() + "/";
      named.merge(host + text, clicks.getOrDefault((long) number, 0L), Long::sum);
    }
    return ranked(named);
  }

  /**
   * A link stores no destination with its clicks until it has rules, a split or an edit. So clicks
   * with none went to its first destination, unless they came after that changed. Then an earlier
   * release counted them, or their detail was dropped.
   */
  List<Statistics.Share> destinations(
      Link link,
      Caller caller,
      List<Statistics.Share> shares,
      Function<Instant, List<Statistics.Share>> sharesBefore) {
    Map<Long, Long> clicks = byNumber(shares, Dimension.DESTINATION);
    long unrecorded = unrecorded(shares, Dimension.DESTINATION);
    PastDestinations.First first = past.first(link);
    long toFirst =
        first.until() == null || unrecorded == 0
            ? unrecorded
            : unrecorded(sharesBefore.apply(first.until()), Dimension.DESTINATION);
    clicks.merge(first.digest(), toFirst, Long::sum);
    Map<Long, String> urls = past.urls(link, caller, clicks.keySet());
    Map<String, Long> named = new HashMap<>();
    clicks.forEach(
        (digest, count) ->
            named.merge(urls.getOrDefault(digest, Statistics.OTHER), count, Long::sum));
    named.merge(
        Statistics.OTHER,
        sum(shares, Dimension.DESTINATION.key(Statistics.OTHER)::equals),
        Long::sum);
    named.put(Dimension.UNKNOWN, unrecorded - toFirst);
    return ranked(named);
  }

  static Map<Long, Long> byNumber(List<Statistics.Share> shares, Dimension dimension) {
    Map<Long, Long> clicks = new HashMap<>();
    for (Statistics.Share share : shares) {
      if (dimension.owns(share.name()) && !share.name().equals(dimension.key(Statistics.OTHER))) {
        clicks.put(Route.number(share.name().substring(1)), share.clicks());
      }
    }
    return clicks;
  }

  /** Every click has a device, so the devices give the total. */
  private static long unrecorded(List<Statistics.Share> shares, Dimension dimension) {
    return sum(shares, Dimension.DEVICE::owns) - sum(shares, dimension::owns);
  }

  private static long sum(List<Statistics.Share> shares, Predicate<String> keys) {
    return shares.stream()
        .filter(share -> keys.test(share.name()))
        .mapToLong(Statistics.Share::clicks)
        .sum();
  }

  private static List<Statistics.Share> ranked(Map<String, Long> clicks) {
    return clicks.entrySet().stream()
        .filter(entry -> entry.getValue() > 0)
        .map(entry -> new Statistics.Share(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong(Statistics.Share::clicks)
                .reversed()
                .thenComparing(Statistics.Share::name))
        .toList();
  }
}
