package dev.terse.access;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemWriter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.AccessDeniedHandler;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.filter.CorsFilter;

/** Identifies callers of the API by their key, and holds them to {@link Routes}. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
  private static final String DOCS_POLICY = POLICY.replace("data:", "data: blob:");

  @Bean
  SecurityFilterChain api(
      HttpSecurity http, Callers callers, ProblemWriter problems, AccessSettings settings) {
    if (!settings.corsOrigins().isEmpty()) {
      http.addFilter(cors(settings.corsOrigins()));
    }
    AccessDeniedHandler refuse =
        (request, response, denied) ->
            problems.write(CallerFilter.current().refusal("This request"), request, response);
    // The API reads no cookie, so it needs no protection from cross-site requests.
    return secure(http, new CallerFilter(callers::of, problems), refuse)
        .csrf(AbstractHttpConfigurer::disable)
        .build();
  }

  /**
   * A code in a path may hold an escaped slash or semicolon. A bare semicolon stays refused,
   * because Spring would cut the code there.
   */
  @Bean
  HttpFirewall firewall() {
    StrictHttpFirewall firewall = new StrictHttpFirewall();
    firewall.setAllowUrlEncodedSlash(true);
    firewall.getEncodedUrlBlocklist().removeAll(List.of("%3b", "%3B"));
    firewall.getDecodedUrlBlocklist().remove(";");
    return firewall;
  }

  @Bean
  RequestRejectedHandler oddRequests(ProblemWriter problems) {
    return (request, response, rejected) ->
        problems.write(Problem.from(rejected), request, response);
  }

  /** Sets up what the API and the web app share, and turns off what only servlet sessions need. */
  static HttpSecurity secure(HttpSecurity http, CallerFilter identify, AccessDeniedHandler refuse) {
    return http.addFilterBefore(identify, ExceptionTranslationFilter.class)
        .authorizeHttpRequests(Routes::authorize)
        .exceptionHandling(errors -> errors.accessDeniedHandler(refuse))
        .sessionManagement(AbstractHttpConfigurer::disable)
        .securityContext(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .servletApi(AbstractHttpConfigurer::disable)
        .anonymous(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .headers(headers -> headers.defaultsDisabled().addHeaderWriter(ApiSecurity::writeHeaders));
  }

  private static void writeHeaders(HttpServletRequest request, HttpServletResponse response) {
    if (!response.containsHeader("Cache-Control")) {
      response.setHeader("Cache-Control", "no-store");
    }
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Referrer-Policy", "same-origin");
    // The API's documentation shows a picture that it has fetched through a blob: address.
    boolean docs = request.getRequestURI().equals("/api/docs");
    response.setHeader("Content-Security-Policy", docs ? DOCS_POLICY : POLICY);
  }

  private static CorsFilter cors(List<String> origins) {
    CorsConfiguration allowed = new CorsConfiguration();
    allowed.setAllowedOrigins(origins);
    allowed.addAllowedMethod("*");
    allowed.addAllowedHeader("*");
    allowed.addExposedHeader("Retry-After");
    // Behind a proxy, Spring may take Terse's own origin for a foreign one. So an origin that is
    // not allowed gets no CORS header, and not a 403.
    return new CorsFilter(
        request -> allowed.checkOrigin(request.getHeader("Origin")) == null ? null : allowed);
  }
}
