package dev.terse;

import java.time.Clock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** The application. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@EnableScheduling
public class Terse {
  public static void main(String[] args) {
    try {
      var context = SpringApplication.run(Terse.class, args);
      // How the container image fills its class-data cache.
      if (context.getEnvironment().getProperty("terse.exit-when-ready", Boolean.class, false)) {
        context.close();
      }
    } catch (RuntimeException alreadyReported) {
      System.exit(1);
    }
  }

  @Bean
  Clock clock() {
    return Clock.systemUTC();
  }
}
