package dev.terse.web.yourls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.access.Permission;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.platform.http.BodyResolver;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Proxies;
import dev.terse.platform.http.YourlsPath;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.springframework.stereotype.Controller;
import org.springframework.web.HttpRequestHandler;

/**
 * Answers YOURLS's one route. The key and the action are parameters here, so this class checks the
 * key and the permission, which for other routes is done before the controller.
 *
 * <p>Spring maps the path by this bean's name. An annotated method would get the advice for the web
 * app's pages, which reads the form first.
 */
@Controller(YourlsPath.PATH)
record YourlsController(
    Actions actions, BodyResolver bodies, Callers callers, Proxies proxies, Domains domains)
    implements HttpRequestHandler {
  /** Clients compare this with YOURLS's versions, so it is the one whose answers Terse gives. */
  private static final String VERSION = "1.10";

  @Override
  public void handleRequest(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Parameters given = new Parameters();
    YourlsReply answer;
    try {
      given.read(YourlsPath.hiddenQuery(request));
      if (!request.getMethod().matches("GET|POST")) {
        response.setHeader("Allow", "GET, POST");
        throw new Problem(ProblemType.METHOD_NOT_ALLOWED, "The method must be GET or POST.");
      }
      given.read(bodies.form(request));
      // An unknown format is refused before anything is changed.
      given.choice("format", Format.XML);
      answer = act(caller(given, request), given, request);
    } catch (RuntimeException failure) {
      Problem problem = Problem.from(failure);
      problem.headers(response::setHeader);
      answer = YourlsReply.failure(problem);
    }
    Format format = given.format();
    response.setStatus(answer.status());
    response.setContentType(format.contentType);
    response.getOutputStream().write(format.write(answer).getBytes(UTF_8));
  }

  private Caller caller(Parameters given, HttpServletRequest request) {
    String key = given.get("signature");
    if (key != null && given.get("timestamp") == null) {
      return callers.check(key, request);
    }
    String cause =
        key != null
            ? "A timed signature cannot work, because Terse stores only the hash of a key."
            : given.get("username") != null || given.get("password") != null
                ? "A user name and a password cannot work, because Terse has only keys."
                : "This request needs a key.";
    throw new Problem(ProblemType.FORBIDDEN, cause + " Send a Terse key as signature.");
  }

  private YourlsReply act(Caller caller, Parameters given, HttpServletRequest request) {
    Domain domain =
        domains.serving(proxies.host(ServletContextRequest.getServletContextRequest(request)));
    return switch (requireNonNullElse(given.get("action"), "")) {
      case "shorturl" -> {
        caller.need(Permission.SHORTEN, "This action");

        yield actions.shorten(caller, domain, given);
      }
      case "expand" -> actions.expand(reader(caller), domain, given);
      case "url-stats" -> actions.urlStats(reader(caller), domain, given);
      case "stats" -> actions.stats(reader(caller), given);
      case "db-stats" -> actions.dbStats(reader(caller));
      case "version" -> YourlsReply.success(YourlsReply.object().put("version", VERSION), VERSION);
      default ->
          throw Problem.invalid(
              "action", "must be one of shorturl, expand, url-stats, stats, db-stats, version");
    };
  }

  private static Caller reader(Caller caller) {
    caller.need(Permission.READ, "This action");
    return caller;
  }
}
