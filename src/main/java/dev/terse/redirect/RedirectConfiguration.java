package dev.terse.redirect;

import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Puts the {@link RedirectHandler} ahead of the servlet context. */
@Configuration(proxyBeanMethods = false)
@Import(RedirectHandler.class)
class RedirectConfiguration {
  @Bean
  JettyServerCustomizer redirectsFirst(RedirectHandler redirects) {
    return server -> {
      redirects.setHandler(server.getHandler());
      server.setHandler(redirects);
      // Jetty takes a server whose handlers may change to be blocking.
      server.setDynamic(false);
    };
  }
}
