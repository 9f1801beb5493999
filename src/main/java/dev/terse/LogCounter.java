package dev.terse;

import static java.util.Objects.requireNonNull;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Counts the log's messages by level. Micrometer's own counter is a filter that runs whenever a
 * library asks whether debugging is on, which Jetty does throughout each redirect.
 */
@Component
final class LogCounter extends UnsynchronizedAppenderBase<ILoggingEvent> implements AutoCloseable {
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final Map<Level, Counter> counters = new HashMap<>();

  LogCounter(MeterRegistry meters) {
    for (Level level : List.of(Level.ERROR, Level.WARN, Level.INFO, Level.DEBUG, Level.TRACE)) {
      counters.put(
          level,
          Counter.builder("logback.events")
              .description("Messages written to the log")
              .tag("level", level.toString().toLowerCase(Locale.ROOT))
              .register(meters));
    }
    start();
    root.addAppender(this);
  }

  @Override
  protected void append(ILoggingEvent event) {
    requireNonNull(counters.get(event.getLevel())).increment();
  }

  @Override
  public void close() {
    root.detachAppender(this);
  }
}
