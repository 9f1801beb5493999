package dev.terse.access.oidc;

import dev.terse.platform.configuration.WrongSetting;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings for single sign-on, which is off without an issuer. */
@ConfigurationProperties("terse.oidc")
record OidcSettings(
    @DefaultValue("") String issuer,
    @DefaultValue("") String clientId,
    @DefaultValue("") String clientSecret,
    @DefaultValue List<String> roles,
    @DefaultValue("groups") String groupsClaim,
    @DefaultValue({"openid", "email", "profile"}) List<String> scopes,
    @DefaultValue("12") int sessionHours) {

  public OidcSettings {
    if (!(issuer + clientId + clientSecret).isEmpty()) {
      WrongSetting.unless(
          issuer.matches("https?://[\\w.:\\[\\]-]+(/[\\w.~%/:@-]*)?")
              && !issuer.contains("/.well-known/"),
          "TERSE_OIDC_ISSUER",
          "must be the provider's issuer, such as https://id.example/realms/staff, without"
              + " /.well-known");
      WrongSetting.unless(
          !clientId.isBlank(), "TERSE_OIDC_CLIENT_ID", "is needed for single sign-on");
      WrongSetting.unless(
          !clientSecret.isBlank(), "TERSE_OIDC_CLIENT_SECRET", "is needed for single sign-on");
    }
    // Providers' manuals separate scopes with spaces.
    scopes = scopes.stream().flatMap(each -> Stream.of(each.strip().split(" +", -1))).toList();
    WrongSetting.unless(
        scopes.contains("openid")
            && scopes.stream().allMatch(scope -> scope.matches("[!#-\\[\\]-~]+")),
        "TERSE_OIDC_SCOPES",
        "must be a list of scopes that includes openid");
    WrongSetting.unless(
        sessionHours >= 1 && sessionHours <= 720,
        "TERSE_OIDC_SESSION_HOURS",
        "must be from 1 to 720");
    RoleRules.parse(roles);
  }

  String discoveryUrl() {
    return issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration";
  }
}
