package dev.terse.web.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.access.SignIns;
import dev.terse.destination.Percent;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/** The choices that the app remembers. They are kept in cookies, so each browser has its own. */
@Component
public record Preferences(SignIns signIns, Domains domains) {
  private static final Duration KEPT = Duration.ofDays(365);

  /** A cookie's value is checked as any other input is, because the browser can change it. */
  public enum Name {
    LISTED_DOMAIN,
    LAST_DOMAIN,
    QR_STYLE,
    SETUP_HIDDEN;

    private String cookie() {
      return "terse_" + name().toLowerCase(Locale.ROOT);
    }
  }

  /** Empty if nothing is remembered. */
  public String get(Name name, HttpServletRequest request) {
    Cookie cookie = WebUtils.getCookie(request, name.cookie());
    return cookie == null ? "" : Percent.decode(cookie.getValue());
  }

  /** The host that is remembered, if it is still one of several domains. */
  public @Nullable String domain(Name name, HttpServletRequest request) {
    String host = get(name, request);
    List<Domain> all = domains.all();
    return all.size() > 1 && all.stream().anyMatch(domain -> domain.host().equals(host))
        ? host
        : null;
  }

  public void put(Name name, String value, HttpServletResponse response) {
    ResponseCookie.ResponseCookieBuilder cookie =
        ResponseCookie.from(name.cookie(), URLEncoder.encode(value, UTF_8));
    response.addHeader("Set-Cookie", signIns.guard(cookie).maxAge(KEPT).build().toString());
  }
}
