package dev.terse.web.statistics;

import dev.terse.click.Statistics;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Joins the hosts that people think of as one referrer. The API keeps them apart. */
final class Referrers {
  /** The first name that fits wins. Each also takes its hosts' subdomains. */
  private static final List<Map.Entry<String, Pattern>> KNOWN =
      """
      Gmail      mail.google.com com.google.android.gm
      Google     google.TLD com.google.android.googlequicksearchbox
      Facebook   facebook.com fb.com fb.me com.facebook.katana
      Instagram  instagram.com
      X          t.co twitter.com x.com com.twitter.android
      LinkedIn   linkedin.com lnkd.in com.linkedin.android
      YouTube    youtube.com youtu.be
      Reddit     reddit.com redd.it com.reddit.frontpage
      Pinterest  pinterest.TLD pin.it
      TikTok     tiktok.com
      Bluesky    bsky.app
      Telegram   t.me telegram.org org.telegram.messenger
      WhatsApp   whatsapp.com wa.me
      Slack      slack.com com.slack
      Outlook    outlook.live.com outlook.office.com outlook.office365.com
      Bing       bing.com
      """
          .lines()
          .map(line -> line.split(" +", 2))
          .map(
              cells ->
                  Map.entry(
                      cells[0],
                      Pattern.compile(
                          "(.+\\.)?("
                              + cells[1]
                                  .replace(".", "\\.")
                                  .replace("TLD", "(com?\\.)?[a-z]{2,3}")
                                  .replace(' ', '|')
                              + ")")))
          .toList();

  private Referrers() {}

  static List<Statistics.Share> grouped(List<Statistics.Share> hosts) {
    Map<String, Long> clicks = new LinkedHashMap<>();
    hosts.forEach(host -> clicks.merge(nameOf(host.name()), host.clicks(), Long::sum));
    return clicks.entrySet().stream()
        .map(each -> new Statistics.Share(each.getKey(), each.getValue()))
        .sorted(Comparator.comparingLong(Statistics.Share::clicks).reversed())
        .toList();
  }

  private static String nameOf(String host) {
    return KNOWN.stream()
        .filter(known -> known.getValue().matcher(host).matches())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseGet(() -> host.replaceFirst("^(www|m)\\.(?=.*\\.)", ""));
  }
}
