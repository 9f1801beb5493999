package dev.terse.layout;

import java.util.List;
import java.util.Locale;

/** What a column can hold, and the names that it goes by, the surest first. */
public enum Column {
  URL(
      "longurl longlink destinationurl destination targeturl target originalurl original fullurl"
          + " redirectto redirecturl url link address website"),
  CODE("shortcode code alias customalias keyword slug customslug slashtag backhalf key"),
  SHORT_URL("shorturl shortlink bitlink short link url"),
  SECOND_URL("customlink custombitlink"),
  DOMAIN("domain shortdomain"),
  TITLE("title description name"),
  TAGS("tags tag labels"),
  CREATED_AT("createdat datecreated created creationdate createdon timestamp date"),
  CLICKS("clicks totalclicks clickcount visits visitcount visitscount hits engagements"),
  BOT_CLICKS("botclicks"),
  STARTS_AT("startsat validsince validfrom"),
  EXPIRES_AT("expiresat expirein validuntil expires expiry expirydate expirationdate expiration"),
  MAX_VISITS("maxvisits maxclicks visitlimit"),
  VISITS_SPENT("visitsspent"),
  PASSWORD("password"),
  HAS_PASSWORD("haspassword passwordprotected"),
  PASSWORD_HASH("passwordhash"),
  REDIRECT_STATUS("redirectstatus"),
  FORWARD_QUERY("forwardquery"),
  IGNORE_CASE("ignorecase"),
  DISABLED("disabled banned"),
  DELETED("deleted"),
  STATUS("status"),
  OWNER("owner");

  private final String names;

  Column(String names) {
    this.names = names;
  }

  List<String> names() {
    return List.of(names.split(" ", -1));
  }

  /** A header's cell, without its case, spaces and punctuation. */
  static String normalise(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "");
  }
}
