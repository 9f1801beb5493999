package dev.terse.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.ProblemWriter;
import dev.terse.platform.http.Site;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;

/**
 * Identifies users of the web app by their cookie, which counts only here and only with a CSRF
 * token.
 */
@Configuration(proxyBeanMethods = false)
record AppSecurity(SignIns signIns, Site site, ProblemWriter problems) {
  private static final Pattern PAGES = Pattern.compile("/app/(?!assets/|webjars/)");

  @Bean
  @Order(1)
  SecurityFilterChain app(HttpSecurity http) {
    CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
    tokens.setCookieName("terse_csrf");
    tokens.setCookieCustomizer(signIns::guard);
    var tokenHandler = new XorCsrfTokenRequestAttributeHandler();
    // This makes Spring set the cookie before the page starts to go out.
    tokenHandler.setCsrfRequestAttributeName(null);
    return ApiSecurity.secure(http, new CallerFilter(signIns::caller, problems), this::refuse)
        .securityMatcher(request -> PAGES.matcher(request.getRequestURI()).lookingAt())
        .addFilterBefore(new EndedLogins(site), AuthorizationFilter.class)
        .csrf(csrf -> csrf.csrfTokenRepository(tokens).csrfTokenRequestHandler(tokenHandler))
        .build();
  }

  private void refuse(HttpServletRequest request, HttpServletResponse response, Exception denied)
      throws IOException {
    String signIn = site.path() + "/app/sign-in";
    if (denied instanceof CsrfException) {
      String cause = "This form is out of date, or came from another site. Load the page again.";
      problems.write(new Problem(ProblemType.FORBIDDEN, cause), request, response);
    } else if (CallerFilter.current().isKnown()) {
      problems.write(CallerFilter.current().refusal("This page"), request, response);
    } else if (request.getHeader("HX-Request") != null) {
      response.setHeader("HX-Redirect", signIn);
    } else {
      String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
      String next = request.getMethod().equals("GET") ? request.getRequestURI() + query : "/app/";
      response.setStatus(303);
      response.setHeader("Location", signIn + "?next=" + URLEncoder.encode(next, UTF_8));
    }
  }
}
