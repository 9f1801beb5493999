package dev.terse;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.AccessSettings;
import dev.terse.access.AdminKey;
import dev.terse.access.LocalUse;
import dev.terse.http.Site;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Ends the start by saying where Terse is, and how to try it. */
@Component
class StartMessage {
  private final Site site;
  private final AdminKey adminKey;
  private final AccessSettings access;
  private final LocalUse localUse;
  private final boolean structured;

  StartMessage(
      Site site,
      AdminKey adminKey,
      AccessSettings access,
      LocalUse localUse,
      Environment settings) {
    this.structured = settings.containsProperty(Defaults.LOG_FORMAT);
    this.site = site;
    this.adminKey = adminKey;
    this.access = access;
    this.localUse = localUse;
  }

  @EventListener(ApplicationReadyEvent.class)
  void print() {
    // Made last of all, so that a start that fails cannot use up the one showing.
    String key = adminKey.makeIfMissing();
    StringBuilder text = new StringBuilder("\n");
    if (key != null) {
      text.append(
          """
          Your admin key is shown only this once:

            %s

          Sign in with it at %s/app/sign-in, or send it as "Authorization: Bearer <key>".

          """
              .formatted(key, site.url()));
    }
    boolean keyless = requireNonNullElse(access.anonymous(), localUse.isPossible());
    text.append(
        """
        Terse is running at %1$s. Open it in a browser, or try:

          curl %1$s/shorten%2$s -d url=https://example.com/
        """
            .formatted(
                site.url(), keyless ? "" : " -H \"Authorization: Bearer $TERSE_ADMIN_KEY\""));
    if (structured) {
      LoggerFactory.getLogger(StartMessage.class).info("{}", text.toString().strip());
    } else {
      System.out.println(text);
    }
  }
}
