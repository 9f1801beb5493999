package dev.terse.access;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Site;
import dev.terse.platform.store.DatabaseServer;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Ends the start by saying where Terse is, and how to try it. */
@Component
record StartMessage(
    Site site,
    DatabaseServer database,
    AdminKey adminKey,
    AccessSettings access,
    LocalUse localUse,
    Environment settings) {

  @EventListener(ApplicationReadyEvent.class)
  void print() {
    // The key is shown only once, so it is made last, when the start can no longer fail.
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
    text.append("Links are stored in ").append(database.description()).append(".\n");
    boolean keyless = requireNonNullElse(access.anonymous(), localUse.isPossible());
    text.append(
        """
        Terse is running at %1$s. Open it in a browser, or try:

          curl %1$s/shorten%2$s -d url=https://example.com/
        """
            .formatted(site.url(), keyless ? "" : " -H \"Authorization: Bearer <key>\""));
    if (settings.containsProperty("logging.structured.format.console")) {
      LoggerFactory.getLogger(StartMessage.class).info("{}", text.toString().strip());
    } else {
      System.out.println(text);
    }
  }
}
