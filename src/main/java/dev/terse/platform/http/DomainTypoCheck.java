package dev.terse.platform.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Refuses a change to a link whose {@code domain} parameter is misspelt. Ignoring it would change
 * the link that has the same code on the default domain.
 */
final class DomainTypoCheck implements HandlerInterceptor {
  private static final String DOMAIN = "domain";

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (handler instanceof HandlerMethod method && !request.getMethod().matches("GET|HEAD")) {
      // A route that has no body of its own also takes its parameters from a form.
      boolean hasBody = List.of(method.getMethod().getParameterTypes()).contains(Body.class);
      Set<String> names = (hasBody ? QueryString.of(request) : request.getParameterMap()).keySet();
      for (String name : names) {
        if (!names.contains(DOMAIN) && withinOneSlip(name.toLowerCase(Locale.ROOT))) {
          throw Problem.invalid(
              name, "looks like a misspelling of the parameter domain, so nothing was changed");
        }
      }
    }
    return true;
  }

  /** A slip adds, drops or replaces one character, or swaps two neighbours. */
  private static boolean withinOneSlip(String name) {
    return IntStream.rangeClosed(0, DOMAIN.length())
        .anyMatch(
            at -> {
              String before = DOMAIN.substring(0, at);
              String rest = DOMAIN.substring(at);
              String swapped = rest.replaceFirst("(.)(.)", "$2$1");
              String dropped = rest.isEmpty() ? "" : rest.substring(1);
              return name.matches("%s(.?%s|.?%s|%s)".formatted(before, rest, dropped, swapped));
            });
  }
}
