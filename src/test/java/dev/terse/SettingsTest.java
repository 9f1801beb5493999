package dev.terse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.terse.testing.Cell;
import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Locale;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;
import org.springframework.context.support.GenericApplicationContext;

class SettingsTest {
  @ConfigurationPropertiesScan
  static class OnlySettings {}

  /** Starts only the component that reads the setting, and gives it null for the others. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shorten.CodeSettings   | terse.code.alphabet=base64
          shorten.CodeSettings   | terse.code.length=33
          shorten.CodeSettings   | terse.code.length=seven
          shorten.CodeSettings   | terse.code.max-fill=1
          platform.cell.ThisCell | terse.code.prefix=a.b
          platform.cell.ThisCell | terse.cells=b,B_
          platform.cell.ThisCell | terse.cells=b_,
          Defaults               | logging.structured.format.console=json
          redirect.Targets       | terse.cache-mb=999999
          access.AccessSettings  | terse.anonymous=maybe
          access.AccessSettings  | terse.admin-key=short
          platform.http.Site     | terse.base-url=s.example
          platform.http.Site     | terse.base-url=https://s.example/app
          platform.http.Proxies  | terse.trusted-proxies=proxy.example
          platform.http.Languages | terse.translations=pom.xml
          host.DestinationPolicy | terse.extra-schemes=javascript
          click.Countries        | terse.geoip-file=pom.xml
          """)
  void aWrongSettingIsRefusedWithASentenceThatNamesIt(String reader, String setting)
      throws ClassNotFoundException {
    Class<?> component = Class.forName("dev.terse." + reader);
    SpringApplication application = new SpringApplication(OnlySettings.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    application.setRegisterShutdownHook(false);
    application.addInitializers(
        (GenericApplicationContext beans) -> {
          beans
              .getDefaultListableBeanFactory()
              .setAutowireCandidateResolver(
                  new ContextAnnotationAutowireCandidateResolver() {
                    @Override
                    public boolean isRequired(DependencyDescriptor dependency) {
                      return false;
                    }
                  });
          if (!component.isAnnotationPresent(ConfigurationProperties.class)) {
            beans.registerBean(component);
          }
        });
    checkRefused(setting, () -> application.run("--" + setting).close());
  }

  @Slow
  @ParameterizedTest
  @ValueSource(
      strings = {
        "server.port=x",
        "terse.db-connections=5",
        "terse.cells=0,1,2,3,4,5,6,7,8,9,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,w,x,y,z",
        "spring.datasource.url=postgres://db/terse",
        "spring.data.redis.url=cache:6379"
      })
  void aWrongSettingStopsTheStartWithASentenceThatNamesIt(String setting) {
    checkRefused(setting, () -> new Node(new Database(), setting).close());
  }

  private static void checkRefused(String setting, ThrowingCallable start) {
    PrintStream original = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      assertThatThrownBy(start).isInstanceOf(RuntimeException.class);
    } finally {
      System.setErr(original);
    }
    String variable = setting.split("=", 2)[0].toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    // Nodes that other tests keep running print here too.
    assertThat(printed.toString(UTF_8).lines())
        .filteredOn(line -> line.startsWith("Terse cannot start: "))
        .singleElement()
        .asString()
        .startsWith("Terse cannot start: " + variable + " ")
        .endsWith(".");
  }

  @Test
  void redisCanBeNamedByHostAndPort() {
    Cell.two.awaitHealth("redis", "UP");
    assertThat(Cell.two.admin.metric("terse_dependency_up", "redis")).isOne();
  }
}
