package dev.terse.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.http.Site;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Stops a request from a page whose login has ended since it was loaded. Otherwise its form would
 * be lost, or be carried out for the anonymous owner.
 */
public final class EndedLogins extends OncePerRequestFilter {
  /**
   * A page that was loaded with a login sends this as a form's field, or as a header from a script.
   */
  public static final String MARK = "terse-signed-in";

  private final Site site;

  EndedLogins(Site site) {
    this.site = site;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return CallerFilter.current().isKnown() || request.getRequestURI().startsWith("/app/sign-");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (request.getHeader(MARK) != null) {
      // The script leaves the page as it is, and asks for a sign-in.
      response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
    } else if (request.getMethod().equals("POST") && request.getParameter(MARK) != null) {
      String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
      // With this status, the browser sends the same fields to the page that keeps them.
      response.setStatus(HttpServletResponse.SC_TEMPORARY_REDIRECT);
      response.setHeader(
          "Location",
          site.path()
              + "/app/sign-in/again?keptFor="
              + URLEncoder.encode(request.getRequestURI() + query, UTF_8));
    } else {
      chain.doFilter(request, response);
    }
  }
}
