package dev.terse.access;

import static dev.terse.access.ApiSecurity.needs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.http.HttpMethod.GET;

import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.http.ProblemWriter;
import dev.terse.http.Site;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;

/**
 * Which permission each page of the web app needs. Only here does a cookie count, and only with a
 * CSRF token.
 */
@Configuration(proxyBeanMethods = false)
class AppSecurity {
  private static final Pattern PAGES = Pattern.compile("/app/(?!assets/|webjars/)");

  @Bean
  @Order(1)
  SecurityFilterChain app(HttpSecurity http, SignIns signIns, Site site, ProblemWriter problems) {
    CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
    tokens.setCookieName("terse_csrf");
    tokens.setCookieCustomizer(signIns::guard);
    var tokenHandler = new XorCsrfTokenRequestAttributeHandler();
    // Sets the cookie before the page starts to go out.
    tokenHandler.setCsrfRequestAttributeName(null);
    return ApiSecurity.stateless(http)
        .securityMatcher(request -> PAGES.matcher(request.getRequestURI()).lookingAt())
        .csrf(csrf -> csrf.csrfTokenRepository(tokens).csrfTokenRequestHandler(tokenHandler))
        .addFilterBefore(
            new CallerFilter(signIns::caller, problems), ExceptionTranslationFilter.class)
        .exceptionHandling(
            errors ->
                errors.accessDeniedHandler(
                    (request, response, denied) -> {
                      if (denied instanceof CsrfException) {
                        problems.write(
                            new Problem(
                                ProblemType.FORBIDDEN,
                                "This form is out of date, or came from another site. Load the page"
                                    + " again."),
                            request,
                            response);
                      } else if (CallerFilter.current().key() != null) {
                        problems.write(
                            CallerFilter.current().refusal("This page"), request, response);
                      } else if (request.getHeader("HX-Request") != null) {
                        response.setHeader("HX-Redirect", site.path() + "/app/sign-in");
                      } else {
                        String next =
                            request.getMethod().equals("GET")
                                ? request.getRequestURI()
                                    + (request.getQueryString() == null
                                        ? ""
                                        : "?" + request.getQueryString())
                                : "/app/";
                        response.setStatus(303);
                        response.setHeader(
                            "Location",
                            site.path() + "/app/sign-in?next=" + URLEncoder.encode(next, UTF_8));
                      }
                    }))
        .authorizeHttpRequests(
            routes ->
                routes
                    .requestMatchers("/app/sign-in", "/app/sign-out")
                    .permitAll()
                    .requestMatchers(GET, "/app/")
                    .permitAll()
                    .requestMatchers("/app/")
                    .access(needs(Permission.SHORTEN))
                    .requestMatchers(
                        GET, "/app/links/**", "/app/overview", "/app/charts", "/app/export")
                    .access(needs(Permission.READ))
                    .requestMatchers(
                        "/app/import/**",
                        "/app/imports/**",
                        "/app/links",
                        "/app/links/*",
                        "/app/links/*/delete",
                        "/app/links/*/restore")
                    .access(needs(Permission.EDIT))
                    .anyRequest()
                    .access(needs(Permission.ADMIN)))
        .build();
  }
}
