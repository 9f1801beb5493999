package dev.terse.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Login;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpMethod;
import org.springframework.util.AntPathMatcher;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Holds every route and page that is served to the tables in {@link Routes} and {@link Role}. */
@Slow
class PermissionsTest {
  private record Route(HttpMethod method, String path) {
    /** With no filter, the archive would draw a QR code for every link of every other test. */
    String address() {
      return path.matches("/(api/v1|app)/qr") ? path + "?q=" + Cell.link("") : path;
    }

    Optional<Routes.Line> line() {
      return Routes.lines().stream()
          .filter(
              line ->
                  (line.method() == null || line.method().equals(method))
                      && line.paths().stream()
                          .anyMatch(pattern -> new AntPathMatcher().match(pattern, path)))
          .findFirst();
    }
  }

  private static List<Route> served() {
    var mapping =
        Cell.one
            .bean(ApplicationContext.class)
            .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
    return mapping.getHandlerMethods().keySet().stream()
        .flatMap(
            route ->
                route.getPatternValues().stream()
                    .flatMap(
                        path ->
                            route.getMethodsCondition().getMethods().stream()
                                .map(
                                    method ->
                                        new Route(
                                            method.asHttpMethod(),
                                            path.replaceAll("\\{\\w+}", "0-0-0-0-0")))))
        .toList();
  }

  @Test
  void everyRouteHasARule() {
    assertThat(served()).hasSizeGreaterThan(90).allMatch(route -> route.line().isPresent());
  }

  @ParameterizedTest
  @EnumSource
  void aRoleIsRefusedExactlyWhereItLacksThePermission(Role role) {
    String key =
        Cell.admin
            .post("/api/v1/keys", "{'name':'%s','role':'%s'}".formatted(Cell.word(), role.label()))
            .text("key");
    Login login = Login.of(Cell.one.keyless, key);
    for (Route route : served()) {
      Permission needed = route.line().orElseThrow().needed();
      if (needed != null) {
        Reply reply =
            !route.path().startsWith("/app/")
                ? Cell.one.keyless.withKey(key).send(route.method().name(), route.address(), null)
                : route.method().equals(HttpMethod.GET)
                    ? login.client().get(route.address())
                    : login
                        .client()
                        .with("X-XSRF-TOKEN", login.token())
                        .send(route.method().name(), route.path(), null);
        assertThat(reply.status())
            .as("%s: %s", route, reply.body())
            .isLessThan(500)
            .isNotEqualTo(401);
        assertThat(reply.status() == 403)
            .as("%s", route)
            .isEqualTo(!role.permissions().contains(needed));
      }
    }
  }
}
