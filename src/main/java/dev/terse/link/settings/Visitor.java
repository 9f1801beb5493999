package dev.terse.link.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a rule can ask about a visitor. Each answer is null if it is not known. */
public interface Visitor {
  List<String> SYSTEMS = List.of("ios", "android", "windows", "macos", "linux", "chromeos");
  List<String> DEVICES = List.of("mobile", "tablet", "desktop");

  @Nullable String system();

  @Nullable String device();

  /** An ISO 3166-1 code in upper case. */
  @Nullable String country();

  /** The tag of the most preferred language. */
  @Nullable String language();
}
