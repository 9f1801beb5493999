package dev.terse.access;

import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.HEAD;

import dev.terse.http.Problem;
import dev.terse.http.ProblemWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Which permission each route needs. A route that is not listed needs an admin. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity implements WebMvcConfigurer {
  private static final String[] READABLE = {
    "/api/v1/links/**",
    "/api/v1/stats",
    "/api/v1/export",
    "/api/v1/tags",
    "/api/v1/domains",
    "/api/v1/domains/*"
  };

  @Bean
  SecurityFilterChain api(
      HttpSecurity http, Callers callers, ProblemWriter problems, AccessSettings settings) {
    if (!settings.corsOrigins().isEmpty()) {
      http.addFilter(cors(settings.corsOrigins()));
    }
    return stateless(http)
        // This chain reads no cookie, so there is nothing for another site to ride on.
        .csrf(AbstractHttpConfigurer::disable)
        .addFilterBefore(new CallerFilter(callers::of, problems), ExceptionTranslationFilter.class)
        .exceptionHandling(
            errors ->
                errors.accessDeniedHandler(
                    (request, response, denied) ->
                        problems.write(
                            CallerFilter.current().refusal("This request"), request, response)))
        .authorizeHttpRequests(
            routes ->
                routes
                    .requestMatchers("/shorten")
                    .access(needs(Permission.SHORTEN))
                    .requestMatchers("/shorten/bulk")
                    .access(needs(Permission.CREATE))
                    .requestMatchers("/actuator/prometheus")
                    .access(needs(Permission.METRICS))
                    .requestMatchers("/api/v1/imports/**")
                    .access(needs(Permission.EDIT))
                    .requestMatchers("/api/v1/capacity")
                    .permitAll()
                    .requestMatchers(GET, READABLE)
                    .access(needs(Permission.READ))
                    .requestMatchers(HEAD, READABLE)
                    .access(needs(Permission.READ))
                    .requestMatchers("/api/v1/links/*", "/api/v1/links/*/restore", "/api/v1/tags")
                    .access(needs(Permission.EDIT))
                    .requestMatchers(
                        "/api/openapi.json",
                        "/api/docs",
                        "/actuator/**",
                        "/app/assets/**",
                        "/app/webjars/**",
                        "/robots.txt",
                        "/favicon.ico",
                        "/.well-known/**")
                    .permitAll()
                    .anyRequest()
                    .access(needs(Permission.ADMIN)))
        .build();
  }

  @Bean
  RequestRejectedHandler oddRequests(ProblemWriter problems) {
    return (request, response, rejected) ->
        problems.write(Problem.from(rejected), request, response);
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(
        new HandlerMethodArgumentResolver() {
          @Override
          public boolean supportsParameter(MethodParameter parameter) {
            return parameter.getParameterType() == Caller.class;
          }

          @Override
          public Caller resolveArgument(
              MethodParameter parameter,
              @Nullable ModelAndViewContainer view,
              NativeWebRequest request,
              @Nullable WebDataBinderFactory binders) {
            return CallerFilter.current();
          }
        });
  }

  /** Leaves out what only servlet sessions need, and sets the headers of every page. */
  static HttpSecurity stateless(HttpSecurity http) {
    return http.sessionManagement(AbstractHttpConfigurer::disable)
        .securityContext(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .servletApi(AbstractHttpConfigurer::disable)
        .anonymous(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .headers(
            headers ->
                headers
                    .defaultsDisabled()
                    .addHeaderWriter(
                        (request, response) -> {
                          if (!response.containsHeader("Cache-Control")) {
                            response.setHeader("Cache-Control", "no-store");
                          }
                          response.setHeader("X-Content-Type-Options", "nosniff");
                          response.setHeader("Referrer-Policy", "same-origin");
                          response.setHeader(
                              "Content-Security-Policy",
                              "default-src 'self'; img-src 'self' data:; base-uri 'none';"
                                  + " frame-ancestors 'none'");
                        }));
  }

  static AuthorizationManager<RequestAuthorizationContext> needs(Permission permission) {
    return (authentication, request) ->
        new AuthorizationDecision(CallerFilter.current().can(permission));
  }

  private static CorsFilter cors(List<String> origins) {
    CorsConfiguration allowed = new CorsConfiguration();
    allowed.setAllowedOrigins(origins);
    allowed.addAllowedMethod("*");
    allowed.addAllowedHeader("*");
    allowed.addExposedHeader("Retry-After");
    // Behind a proxy Spring cannot tell Terse's own origin, so others get no header, not a 403.
    return new CorsFilter(
        request -> allowed.checkOrigin(request.getHeader("Origin")) == null ? null : allowed);
  }
}
