package dev.terse.redirect;

import dev.terse.platform.http.Pages;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.springframework.stereotype.Component;

/** Sends a visit's answer, and counts it by result. */
@Component
final class AnswerWriter {
  private static final int SMALL_BYTES = 8 << 10;

  /**
   * An answer stays in memory until its visitor has read it, so only so many large ones may be
   * under way.
   */
  final Semaphore largeAnswers = new Semaphore(128);

  private final Pages pages;
  private final VisitPages visitPages;
  private final ProblemWriter problems;
  private final Counter redirected;
  private final Counter shown;
  private final Counter rejected;
  private final Map<Integer, Counter> refusals = new HashMap<>();

  AnswerWriter(Pages pages, VisitPages visitPages, ProblemWriter problems, MeterRegistry meters) {
    this.visitPages = visitPages;
    this.pages = pages;
    this.problems = problems;
    Function<String, Counter> counter =
        result -> meters.counter("terse.redirects", "result", result);
    redirected = counter.apply("redirected");
    shown = counter.apply("page");
    rejected = counter.apply("rejected");
    Map.of(404, "not_found", 410, "gone", 500, "failed", 503, "unavailable")
        .forEach((status, result) -> refusals.put(status, counter.apply(result)));
  }

  void write(VisitAnswer answer, Visit visit, Response response, Callback done) {
    if (answer instanceof VisitAnswer.Refusal refusal) {
      refuse(refusal, visit.request(), response, done);
    } else if (answer.maxBytes() <= SMALL_BYTES) {
      send(answer, render(answer, response), response, done);
    } else if (largeAnswers.tryAcquire()) {
      // Otherwise a client could pipeline requests and read nothing, until the system's buffers for
      // all sockets are full.
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
      byte[] body;
      try {
        body = render(answer, response);
      } catch (RuntimeException | Error failure) {
        largeAnswers.release();
        throw failure;
      }
      send(answer, body, response, Callback.from(largeAnswers::release, done));
    } else {
      write(Problem.busy(), visit, response, done);
    }
  }

  private byte[] render(VisitAnswer answer, Response response) {
    return answer instanceof VisitAnswer.Page page
        ? pages.render(page.view(), response.getHeaders()::put)
        : BufferUtil.EMPTY_BYTES;
  }

  private void send(VisitAnswer answer, byte[] body, Response response, Callback done) {
    response.setStatus(answer.status());
    if (answer instanceof VisitAnswer.Redirect redirect) {
      redirected.increment();
      // As text: java.net.URI refuses destinations that browsers accept.
      response
          .getHeaders()
          .add(HttpHeader.LOCATION, redirect.location())
          .add(HttpHeader.CACHE_CONTROL, redirect.cacheControl());
    } else {
      shown.increment();
    }
    // Completing the callback with nothing written races inside Jetty when a worker does it.
    response.write(true, ByteBuffer.wrap(body), done);
  }

  void write(Problem problem, Visit visit, Response response, Callback done) {
    refuse(visitPages.refusal(visit, problem), visit.request(), response, done);
  }

  private void refuse(
      VisitAnswer.Refusal refusal, Request request, Response response, Callback done) {
    refusals.getOrDefault(refusal.status(), rejected).increment();
    if (refusal.status() == 405) {
      response.getHeaders().put(HttpHeader.ALLOW, "GET, HEAD, POST");
    }
    try {
      problems.write(refusal.problem(), refusal.page(), request, response, done);
    } catch (RuntimeException unrendered) {
      // An operator's translation may be malformed. The visitor must still get an answer.
      done.failed(unrendered);
    }
  }
}
