package dev.terse.redirect;

import static java.util.Objects.requireNonNullElse;

import dev.terse.admission.Connections;
import dev.terse.admission.Lane;
import dev.terse.admission.Workers;
import dev.terse.code.Reserved;
import dev.terse.domain.Domains;
import dev.terse.http.Problem;
import dev.terse.http.ProblemWriter;
import dev.terse.http.Proxies;
import dev.terse.http.Site;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * The first to see every request. It answers cached redirects on the thread that read them, and
 * hands all else to a worker: other visits to {@link Visits}, reserved paths to Spring.
 */
final class RedirectHandler extends Handler.Wrapper {
  private final Site site;
  private final Connections connections;
  private final Proxies proxies;
  private final Domains domains;
  private final Targets targets;
  private final Visits visits;
  private final AnswerWriter answers;
  private final ProblemWriter problems;
  private final Workers workers;

  RedirectHandler(
      Site site,
      Proxies proxies,
      Domains domains,
      Targets targets,
      Visits visits,
      AnswerWriter answers,
      ProblemWriter problems,
      Workers workers,
      Connections connections) {
    super(false);
    this.connections = connections;
    this.site = site;
    this.proxies = proxies;
    this.domains = domains;
    this.targets = targets;
    this.visits = visits;
    this.answers = answers;
    this.problems = problems;
    this.workers = workers;
  }

  @Override
  public InvocationType getInvocationType() {
    return InvocationType.NON_BLOCKING;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    connections.makeRoom(response);
    String given = requireNonNullElse(request.getHttpURI().getPath(), "");
    String path = given.startsWith("/") ? site.relative(given) : "/";

    if (Reserved.path(path) && !Reserved.importable(path.substring(1))) {
      Request routed =
          path.equals(given)
              ? request
              : Request.serveAs(
                  request, HttpURI.build(request.getHttpURI()).path(path).asImmutable());
      toSpring(path.startsWith("/actuator/") ? Lane.OPERATIONS : Lane.API, routed, response, done);
    } else {
      visit(Visit.of(request, domains.serving(proxies.host(request)), path), response, done);
    }
    return true;
  }

  private void visit(Visit visit, Response response, Callback done) {
    Target remembered = targets.remembered(visit.address());
    Answer answer = remembered == null ? null : visits.atOnce(visit, remembered);
    if (answer != null) {
      answers.write(answer, response, done);
      return;
    }
    Consumer<Problem> refusal = problem -> answers.write(problem, visit.request(), response, done);
    workers.take(
        Lane.VISITS,
        visit.request(),
        request -> {
          try {
            answers.write(
                visits.answer(visit.readFrom(request), remembered != null), response, done);
          } catch (RuntimeException | Error failure) {
            refusal.accept(Problem.from(failure));
          }
        },
        refusal);
  }

  private void toSpring(Lane lane, Request arrived, Response response, Callback done) {
    workers.take(
        lane,
        arrived,
        request -> {
          try {
            if (!super.handle(request, response, done)) {
              Response.writeError(request, response, done, 404);
            }
          } catch (Exception | Error failure) {
            done.failed(failure);
          }
        },
        problem -> problems.write(problem, arrived, response, done));
  }
}
