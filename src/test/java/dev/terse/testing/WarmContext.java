package dev.terse.testing;

import java.util.Map;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;

/**
 * An application context that keeps what Spring has learnt about classes for the next one. Spring
 * would forget it after each start, which suits a program that starts once.
 */
final class WarmContext extends AnnotationConfigServletWebServerApplicationContext {
  private static final DefaultResourceLoader shared = new DefaultResourceLoader();

  @Override
  public <T> Map<Resource, T> getResourceCache(Class<T> type) {
    return shared.getResourceCache(type);
  }

  @Override
  protected void resetCommonCaches() {}
}
