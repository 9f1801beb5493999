package dev.terse.http;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.io.EofException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** Answers failures that happen before any controller, for which Jetty would show a stack trace. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class ProblemFilter extends HttpFilter {
  private final transient ProblemWriter writer;

  ProblemFilter(ProblemWriter writer) {
    this.writer = writer;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      chain.doFilter(request, response);
    } catch (RuntimeException | ServletException failure) {
      if (!clientIsGone(failure)) {
        writer.write(Problem.from(failure), request, response);
      }
    }
  }

  /** Whether an answer could not be sent, which is no fault of Terse's and is not logged. */
  static boolean clientIsGone(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof EofException || cause instanceof AsyncRequestNotUsableException) {
        return true;
      }
    }
    return false;
  }
}
