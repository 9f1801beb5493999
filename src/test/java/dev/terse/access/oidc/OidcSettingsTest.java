package dev.terse.access.oidc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.terse.access.Role;
import dev.terse.platform.configuration.WrongSetting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class OidcSettingsTest {
  private static OidcSettings bind(Map<String, Object> given) {
    Map<String, Object> variables =
        new HashMap<>(
            Map.of(
                "TERSE_OIDC_ISSUER",
                "https://id.example/",
                "TERSE_OIDC_CLIENT_ID",
                "terse",
                "TERSE_OIDC_CLIENT_SECRET",
                "secret"));
    variables.putAll(given);
    return new Binder(
            ConfigurationPropertySources.from(
                new SystemEnvironmentPropertySource("systemEnvironment", variables)))
        .bindOrCreate("terse.oidc", OidcSettings.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ISSUER=",
        "ISSUER=id.example",
        "ISSUER=https://id.example/.well-known/openid-configuration",
        "CLIENT_ID=",
        "CLIENT_SECRET=",
        "ROLES=it",
        "ROLES=it=boss",
        "ROLES=it=admin,=viewer",
        "ROLES=@=admin",
        "SCOPES=email",
        "SESSION_HOURS=0"
      })
  void aWrongSettingIsNamed(String setting) {
    String[] parts = ("TERSE_OIDC_" + setting).split("=", 2);
    assertThatThrownBy(() -> bind(Map.of(parts[0], parts[1])))
        .rootCause()
        .isInstanceOf(WrongSetting.class)
        .hasMessageStartingWith(parts[0] + " ");
  }

  @Test
  void settingsAreReadAsPeopleTypeThem() {
    OidcSettings settings =
        bind(
            Map.of(
                "TERSE_OIDC_SCOPES",
                "openid email, groups",
                "TERSE_OIDC_ROLES",
                "Web Team = Manager, kim@example.com=admin, @Example.com=viewer,"));
    assertThat(settings.scopes()).containsExactly("openid", "email", "groups");
    RoleRules rules = RoleRules.parse(settings.roles());
    assertThat(rules.roleOf(List.of("Web Team"), "kim@example.com")).isEqualTo(Role.MANAGER);
    assertThat(rules.roleOf(List.of(), "KIM@example.com")).isEqualTo(Role.ADMIN);
    assertThat(rules.roleOf(List.of("kim@example.com"), "\u212Aim@example.com"))
        .isEqualTo(Role.VIEWER);
    assertThat(rules.roleOf(List.of(), "a@sub.example.com")).isNull();
  }
}
