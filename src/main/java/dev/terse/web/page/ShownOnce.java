package dev.terse.web.page;

import dev.terse.access.SignIns;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/**
 * Carries a new secret across the redirect to the page that shows it. A cookie keeps it out of
 * every address.
 */
@Component
public record ShownOnce(SignIns signIns) {
  public void put(String name, String secret, HttpServletResponse response) {
    set(name, secret, Duration.ofMinutes(1), response);
  }

  public @Nullable String take(
      String name, HttpServletRequest request, HttpServletResponse response) {
    Cookie cookie = WebUtils.getCookie(request, "terse_" + name);
    if (cookie == null) {
      return null;
    }
    set(name, "", Duration.ZERO, response);
    return cookie.getValue();
  }

  private void set(String name, String value, Duration age, HttpServletResponse response) {
    response.addHeader(
        "Set-Cookie",
        signIns.guard(ResponseCookie.from("terse_" + name, value)).maxAge(age).build().toString());
  }
}
