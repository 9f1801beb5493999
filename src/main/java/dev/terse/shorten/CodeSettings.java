package dev.terse.shorten;

import dev.terse.code.Alphabet;
import dev.terse.platform.configuration.WrongSetting;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings for generated codes. */
@ConfigurationProperties("terse.code")
record CodeSettings(
    @DefaultValue("base62") String alphabet,
    @DefaultValue("7") int length,
    @DefaultValue("100") int maxAttempts,
    @DefaultValue("true") boolean grow,
    @DefaultValue("0.001") double maxFill) {

  CodeSettings {
    WrongSetting.reading("TERSE_CODE_ALPHABET", () -> Alphabet.of(alphabet));
    WrongSetting.unless(length >= 1 && length <= 32, "TERSE_CODE_LENGTH", "must be from 1 to 32");
    WrongSetting.unless(
        maxAttempts >= 1 && maxAttempts <= 10_000,
        "TERSE_CODE_MAX_ATTEMPTS",
        "must be from 1 to 10000");
    WrongSetting.unless(
        maxFill > 0 && maxFill < 1, "TERSE_CODE_MAX_FILL", "must be above 0 and below 1");
  }
}
