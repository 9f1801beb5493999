package dev.terse.redirect;

import static java.util.Objects.requireNonNullElse;

import dev.terse.code.CodeRules;
import dev.terse.host.Domains;
import dev.terse.link.visit.Target;
import dev.terse.platform.admission.Workers;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemWriter;
import dev.terse.platform.http.Proxies;
import dev.terse.platform.http.Site;
import dev.terse.platform.http.YourlsPath;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.stereotype.Component;

/**
 * Routes every request. It answers a cached redirect on the thread that read the request.
 * Everything else goes to a worker, which passes visits to {@link Visits} and reserved paths to
 * Spring.
 */
@Component
final class FrontHandler extends Handler.Wrapper implements JettyServerCustomizer {
  private final Site site;

  private final Proxies proxies;
  private final Domains domains;
  private final Targets targets;
  private final Visits visits;
  private final AnswerWriter answers;
  private final ProblemWriter problems;
  private final Workers workers;
  private final YourlsPath yourls;

  FrontHandler(
      Site site,
      Proxies proxies,
      Domains domains,
      Targets targets,
      Visits visits,
      AnswerWriter answers,
      ProblemWriter problems,
      Workers workers,
      YourlsPath yourls) {
    super(false);
    this.site = site;
    this.proxies = proxies;
    this.domains = domains;
    this.targets = targets;
    this.visits = visits;
    this.answers = answers;
    this.problems = problems;
    this.workers = workers;
    this.yourls = yourls;
  }

  @Override
  public void customize(Server server) {
    setHandler(server.getHandler());
    server.setHandler(this);
    // Jetty assumes that a server whose handlers may change is blocking.
    server.setDynamic(false);
  }

  @Override
  public InvocationType getInvocationType() {
    return InvocationType.NON_BLOCKING;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {

    String given = requireNonNullElse(request.getHttpURI().getPath(), "");
    String path = given.startsWith("/") ? site.relative(given) : "/";

    if (yourls.serves(path)) {
      toSpring(Workers.Lane.API, YourlsPath.withHiddenQuery(request), response, done);
    } else if (!CodeRules.isVisitPath(path)) {
      Request routed =
          path.equals(given)
              ? request
              : Request.serveAs(
                  request, HttpURI.build(request.getHttpURI()).path(path).asImmutable());
      toSpring(laneOf(request, path), routed, response, done);
    } else {
      visit(Visit.of(request, domains.serving(proxies.host(request)), path), response, done);
    }
    return true;
  }

  private static Workers.Lane laneOf(Request request, String path) {
    if (path.startsWith("/actuator/")) {
      return Workers.Lane.OPERATIONS;
    }
    boolean reads =
        HttpMethod.GET.is(request.getMethod()) || HttpMethod.HEAD.is(request.getMethod());
    return reads ? Workers.Lane.READS : Workers.Lane.API;
  }

  private void visit(Visit visit, Response response, Callback done) {
    Target remembered = targets.remembered(visit.code());
    try {
      VisitAnswer answer = remembered == null ? null : visits.atOnce(visit, remembered);
      if (answer != null) {
        answers.write(answer, visit.request(), response, done);
        return;
      }
    } catch (Problem refused) {
      answers.write(refused, visit.request(), response, done);
      return;
    }
    Consumer<Problem> refusal = problem -> answers.write(problem, visit.request(), response, done);
    workers.take(
        Workers.Lane.VISITS,
        visit.request(),
        request -> {
          try {
            answers.write(
                visits.answer(visit.readFrom(request), remembered != null),
                request,
                response,
                done);
          } catch (RuntimeException | Error failure) {
            refusal.accept(Problem.from(failure));
          }
        },
        refusal);
  }

  private void toSpring(Workers.Lane lane, Request arrived, Response response, Callback done) {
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
