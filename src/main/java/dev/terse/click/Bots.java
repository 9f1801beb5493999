package dev.terse.click;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The general signs of a program in a user agent, which are quick to test. {@link AgentPatterns}
 * knows more crawlers by name.
 */
final class Bots {
  /** Words of the crawlers, previews and scanners that otherwise call themselves browsers. */
  private static final List<String> WORDS =
      List.of(
          """
          bot,crawl,spider,slurp,http,preview,scan,fetch,monitor,check,headless,phantomjs,lighthouse,\
          externalhit,whatsapp/,embedly,vkshare,google-,googleother,googleimageproxy,-google,ms-office,\
          msoffice,microsoft office,safelinks,proofpoint,mimecast,barracuda,virustotal,powershell,pingdom,\
          cardyb,iframely,compatible;,scrap,synthetic,selenium,playwright,puppeteer,inspect,verif,survey,\
          -agent\
          """
              .split(",", -1));

  /** How browsers begin, those for terminals included. */
  private static final Pattern BROWSER =
      Pattern.compile("(?i)Mozilla/.*\\(|Opera/|UCWEB|Lynx/|E?Links[ /]|w3m/|Dillo/");

  /**
   * How the apps of Facebook, Messenger and Instagram begin, when they open a link for a person.
   */
  private static final Pattern PHONE_APP =
      Pattern.compile("(?i)(Dalvik/.*)?\\[FBAN/|Instagram \\d");

  /**
   * An e-mail address or a domain, which crawlers give as a contact. Apps give reversed names such
   * as com.example.
   */
  private static final Pattern CONTACT =
      Pattern.compile("@[a-z][a-z0-9-]*\\.[a-z]{2}|[a-z0-9]\\.(com|org|io|co|ai)(?![a-z0-9.])");

  private Bots() {}

  static boolean include(String userAgent) {
    // HTTP libraries and most previews give their own name, or none.
    if (!BROWSER.matcher(userAgent).lookingAt() && !isPhoneApp(userAgent)) {
      return true;
    }
    // Cubot makes phones, and old Internet Explorers say "compatible" as crawlers do.
    String text =
        userAgent.toLowerCase(Locale.ROOT).replace("cubot", "").replace("compatible; msie", "");
    for (String word : WORDS) {
      if (text.contains(word)) {
        return true;
      }
    }
    return CONTACT.matcher(text).find();
  }

  static boolean isPhoneApp(String userAgent) {
    return PHONE_APP.matcher(userAgent).lookingAt();
  }
}
