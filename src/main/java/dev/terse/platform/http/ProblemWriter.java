package dev.terse.platform.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Sends a problem: a page to browsers, and a problem document to every other client. */
@Component
public final class ProblemWriter {
  /**
   * The connection's attribute that holds {@code Accept} for a malformed request, whose headers
   * Jetty drops.
   */
  public static final String ACCEPT = "terse.accept";

  private static final Logger log = LoggerFactory.getLogger(ProblemWriter.class);

  private final Pages pages;

  /**
   * The few 503 pages are cached, because under overload they are sent by the threads that serve
   * redirects.
   */
  private final Map<Map<String, Object>, byte[]> unavailable = new ConcurrentHashMap<>();

  ProblemWriter(Pages pages) {
    this.pages = pages;
  }

  /**
   * A client that has closed only its sending half still gets a problem, or Jetty would send it an
   * empty 200.
   */
  void writeFailure(Throwable failure, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (!response.isCommitted() || !Problem.clientHungUp(failure)) {
      write(Problem.from(failure), request, response);
    }
  }

  /** Answers a request that is in the servlet context. */
  public void write(Problem problem, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (response.isCommitted()) {
      // It is too late for a status. Cutting the connection shows that the answer is incomplete.
      log.info("An answer was cut off: {}", problem.getMessage());
      ServletContextRequest.getServletContextRequest(request)
          .getServletChannel()
          .abort(new EofException(problem));
      return;
    }
    // A download may have failed before its first bytes went out.
    response.resetBuffer();
    response.setHeader("Content-Disposition", null);
    response.setStatus(problem.status());
    boolean inApp = request.getRequestURI().startsWith("/app/");
    byte[] body = render(problem, request.getHeader("Accept"), inApp, response::setHeader);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  /** Answers a request that is not. */
  public void write(Problem problem, Request request, Response response, Callback done) {
    response.setStatus(problem.status());
    String accept =
        request.getConnectionMetaData().getAttribute(ACCEPT) instanceof String kept
            ? kept
            : request.getHeaders().get(HttpHeader.ACCEPT);
    byte[] body = render(problem, accept, false, response.getHeaders()::put);
    response.write(true, ByteBuffer.wrap(body), done);
  }

  private byte[] render(
      Problem problem, @Nullable String accept, boolean inApp, BiConsumer<String, String> header) {
    problem.headers(header);
    if (accept != null && accept.startsWith(MediaType.TEXT_HTML_VALUE)) {
      Pages.headers(header);
      Map<String, Object> model = Map.of("problem", problem.document(), "inApp", inApp);
      return problem.status() == 503 ? unavailable.computeIfAbsent(model, this::page) : page(model);
    }
    header.accept("Content-Type", MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    return Json.MAPPER.writeValueAsBytes(problem.document());
  }

  private byte[] page(Map<String, Object> model) {
    return pages.render("visit/problem", model);
  }
}
