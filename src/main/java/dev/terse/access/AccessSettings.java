package dev.terse.access;

import dev.terse.platform.configuration.WrongSetting;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings for keys and rate limits. Rates are per minute, and 0 turns a limit off. */
@ConfigurationProperties("terse")
record AccessSettings(
    @Nullable String adminKey,
    @Nullable Boolean anonymous,
    @DefaultValue List<String> corsOrigins,
    @DefaultValue("30") int rateAnonymous,
    @DefaultValue("0") int rateKey,
    @DefaultValue("20") int rateSignIn,
    @DefaultValue("10") int ratePassword) {

  public AccessSettings {
    WrongSetting.unless(
        adminKey == null || Keys.isAcceptable(adminKey), "TERSE_ADMIN_KEY", Keys.RULE);
    WrongSetting.unless(
        corsOrigins.stream().allMatch(origin -> origin.matches("\\*|[a-z-]+://[^/\\s*]+")),
        "TERSE_CORS_ORIGINS",
        "must list origins such as https://tool.example, with no path");
    checkRate("TERSE_RATE_ANONYMOUS", rateAnonymous);
    checkRate("TERSE_RATE_KEY", rateKey);
    checkRate("TERSE_RATE_SIGN_IN", rateSignIn);
    checkRate("TERSE_RATE_PASSWORD", ratePassword);
  }

  private static void checkRate(String name, int rate) {
    WrongSetting.unless(rate >= 0 && rate <= 1_000_000, name, "must be from 0 to 1000000");
  }
}
