package dev.terse.platform.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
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
   * The 503 pages are cached, because under overload they are sent by the threads that serve
   * redirects.
   */
  private final Cache<Pages.View, byte[]> unavailable =
      Caffeine.newBuilder().maximumSize(200).executor(Runnable::run).build();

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
    byte[] body =
        render(
            problem,
            request.getHeader("Accept"),
            () -> plainPage(problem, inApp),
            response::setHeader);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  /** Answers a request that is not. */
  public void write(Problem problem, Request request, Response response, Callback done) {
    write(problem, () -> plainPage(problem, false), request, response, done);
  }

  /** The same, with another page for browsers. */
  public void write(
      Problem problem,
      Supplier<Pages.View> page,
      Request request,
      Response response,
      Callback done) {
    response.setStatus(problem.status());
    String accept =
        request.getConnectionMetaData().getAttribute(ACCEPT) instanceof String kept
            ? kept
            : request.getHeaders().get(HttpHeader.ACCEPT);
    byte[] body = render(problem, accept, page, response.getHeaders()::put);
    response.write(true, ByteBuffer.wrap(body), done);
  }

  private byte[] render(
      Problem problem,
      @Nullable String accept,
      Supplier<Pages.View> page,
      BiConsumer<String, String> header) {
    problem.headers(header);
    if (accept != null && accept.startsWith(MediaType.TEXT_HTML_VALUE)) {
      Pages.View view = page.get();
      Pages.headers(view, header);
      return problem.status() == 503 ? unavailable.get(view, pages::render) : pages.render(view);
    }
    header.accept("Content-Type", MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    return Json.MAPPER.writeValueAsBytes(problem.document());
  }

  private static Pages.View plainPage(Problem problem, boolean inApp) {
    return new Pages.View(
        "visit/problem",
        Map.of("problem", problem.document(), "inApp", inApp),
        Face.TERSE,
        Locale.ENGLISH);
  }
}
