package dev.terse;

import dev.terse.platform.configuration.WrongSetting;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Applies the defaults that depend on other settings. */
final class Defaults implements EnvironmentPostProcessor {
  private static final String LOG_FORMAT = "logging.structured.format.console";

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment settings, SpringApplication application) {
    dropEmptyVariables(settings);

    WrongSetting.unless(
        settings.getProperty(LOG_FORMAT, "ecs").matches("(?i)ecs|gelf|logstash"),
        "LOGGING_STRUCTURED_FORMAT_CONSOLE",
        "must be ecs, gelf or logstash");
    Map<String, Object> defaults = new HashMap<>();
    if (!settings.containsProperty("terse.base-url")) {
      defaults.put("server.address", "127.0.0.1");
    }
    settings.getPropertySources().addLast(new MapPropertySource("terse", defaults));
    String address = settings.getProperty("server.address");
    // Spring would open a separate management port on every address.
    if (address != null && ManagementPortType.get(settings) == ManagementPortType.DIFFERENT) {
      defaults.put("management.server.address", address);
    }
  }

  /** Compose files and .env files write "unset" as an empty value. */
  private static void dropEmptyVariables(ConfigurableEnvironment settings) {
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    Map<String, Object> variables = new HashMap<>(settings.getSystemEnvironment());
    variables.values().removeIf(""::equals);
    settings
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
  }
}
