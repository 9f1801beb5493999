package dev.terse.platform.configuration;

import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops the start with one sentence that names the setting at fault. */
public final class WrongSetting extends RuntimeException {
  public WrongSetting(String variable, @Nullable String cause) {
    super(variable + " " + cause + ".");
  }

  public static void unless(boolean right, String variable, String cause) {
    if (!right) {
      throw new WrongSetting(variable, cause);
    }
  }

  /** Reads a value that checks itself, and blames the setting if it refuses. */
  public static <T> T reading(String variable, Supplier<T> value) {
    try {
      return value.get();
    } catch (IllegalArgumentException refused) {
      throw new WrongSetting(variable, refused.getMessage());
    }
  }

  /** Returns the environment variable for one of Spring's properties. */
  public static String variable(String property) {
    return property.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }
}
