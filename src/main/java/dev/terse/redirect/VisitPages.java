package dev.terse.redirect;

import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.destination.Percent;
import dev.terse.host.Domains;
import dev.terse.link.visit.Target;
import dev.terse.platform.http.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** The pages that a link shows in place of a redirect. */
@Component
record VisitPages(Domains domains, Site site) {
  /** One destination on the preview page. */
  record Place(String host, String url) {}

  VisitAnswer preview(Visit visit, Target target) {
    List<Place> places =
        target.destinations().all().stream()
            .distinct()
            .map(url -> new Place(Destination.hostNameOf(url), Router.withPath(url, visit, target)))
            .toList();
    return page(200, "preview", visit, target, Map.of("places", places));
  }

  VisitAnswer askPassword(Visit visit, Target target) {
    return page(200, "password", visit, target, Map.of());
  }

  VisitAnswer wrongPassword(Visit visit, Target target) {
    return page(403, "password", visit, target, Map.of("wrong", true));
  }

  VisitAnswer askToContinue(Visit visit, Target target) {
    return page(200, "continue", visit, target, Map.of("limited", target.guard().limited()));
  }

  private VisitAnswer page(
      int status, String name, Visit visit, Target target, Map<String, Object> more) {
    Map<String, Object> model = new HashMap<>(more);
    model.put(
        "shortUrl",
        Percent.decode(domains.shortUrl(new ShortCode(visit.domain().id(), target.code().text()))));
    String root = visit.domain().isDefault() ? site.path() : "";
    String rest = visit.rest(target).isEmpty() ? "" : "/" + visit.rest(target);
    String query = visit.query() == null ? "" : "?" + visit.query();
    model.put("press", UUID.randomUUID());
    model.put("action", root + "/" + Percent.PATH.encode(target.code().text() + rest) + query);
    return new VisitAnswer.Page(status, "visit/" + name, model);
  }
}
