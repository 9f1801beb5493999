package dev.terse.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.BiConsumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Sends a problem: a page to browsers, and a problem document to every other client. */
@Component
public final class ProblemWriter {
  private final Pages pages;

  ProblemWriter(Pages pages) {
    this.pages = pages;
  }

  /** Answers a request that is in the servlet context. */
  public void write(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (response.isCommitted()) {
      throw new IOException("The answer failed after it had begun", problem);
    }
    // A download may have failed before its first bytes went out.
    response.resetBuffer();
    response.setHeader("Content-Disposition", null);
    response.setStatus(problem.status());
    response
        .getOutputStream()
        .write(
            render(
                problem,
                request.getHeader("Accept"),
                request.getRequestURI().startsWith("/app/"),
                response::setHeader));
  }

  /** Answers a request that is not. */
  public void write(Problem problem, Request request, Response response, Callback done) {
    response.setStatus(problem.status());
    byte[] body =
        render(
            problem,
            request.getHeaders().get(HttpHeader.ACCEPT),
            false,
            response.getHeaders()::put);
    response.write(true, ByteBuffer.wrap(body), done);
  }

  private byte[] render(
      Problem problem, @Nullable String accept, boolean inApp, BiConsumer<String, String> header) {
    problem.headers(header);
    if (accept != null && accept.startsWith(MediaType.TEXT_HTML_VALUE)) {
      return pages.render(
          "visit/problem", Map.of("problem", problem.document(), "inApp", inApp), header);
    }
    header.accept("Content-Type", MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    return Json.MAPPER.writeValueAsBytes(problem.document());
  }
}
