package dev.terse;

import dev.terse.platform.store.DatabaseServer;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Makes SIGTERM and Ctrl-C stop the node cleanly, from the moment that it has something to stop:
 * the embedded PostgreSQL, or an open port. Until then they end the process at once. A clean stop
 * first waits for the start to end, and a start may wait for an external PostgreSQL for ever.
 */
final class CleanStop implements ApplicationListener<ApplicationPreparedEvent> {
  @Override
  public void onApplicationEvent(ApplicationPreparedEvent prepared) {
    ConfigurableApplicationContext context = prepared.getApplicationContext();
    if (DatabaseServer.isEmbedded(context.getEnvironment()::getProperty)) {
      context.registerShutdownHook();
    }
    context.addApplicationListener(
        event -> {
          if (event instanceof WebServerInitializedEvent) {
            context.registerShutdownHook();
          }
        });
  }
}
