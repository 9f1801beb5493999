package dev.terse.platform.http;

import dev.terse.platform.store.DatabaseFault;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Answers failures that happen before any controller, for which Jetty would show a stack trace. It
 * also tries a read once more if its connection to the database was cut.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
record ProblemFilter(ProblemWriter writer) implements Filter {
  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest http = (HttpServletRequest) request;
    long started = System.nanoTime();
    for (boolean mayRetry = http.getMethod().equals("GET"); ; mayRetry = false) {
      try {
        chain.doFilter(request, response);
        return;
      } catch (RuntimeException | ServletException failure) {
        boolean quick = System.nanoTime() - started < TimeUnit.SECONDS.toNanos(2);
        if (!response.isCommitted()) {
          // A page that failed halfway still holds the writer.
          response.reset();
        }
        if (!mayRetry || !quick || response.isCommitted() || !DatabaseFault.wasCut(failure)) {
          writer.writeFailure(failure, http, (HttpServletResponse) response);
          return;
        }
      }
    }
  }
}
