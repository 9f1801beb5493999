package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class LogCounterTest {
  @Test
  void onlyMessagesThatAreWrittenCount() {
    var meters = new SimpleMeterRegistry();
    Logger log = (Logger) LoggerFactory.getLogger(LogCounterTest.class);
    log.setLevel(Level.TRACE);
    // No node logs at this level, so nothing else adds to its count.
    try (var unused = new LogCounter(meters)) {
      log.trace("This message counts");
      log.setLevel(Level.DEBUG);
      log.trace("This one is below the level");
    }
    log.setLevel(Level.TRACE);
    log.trace("This one comes after the node has stopped");

    assertThat(meters.get("logback.events").tag("level", "trace").counter().count()).isEqualTo(1);
    assertThat(meters.get("logback.events").counters())
        .extracting(counter -> counter.getId().getTag("level"))
        .containsExactlyInAnyOrder("error", "warn", "info", "debug", "trace");
  }
}
