package dev.terse.web.links;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.Likeness;
import dev.terse.code.ShortCode;
import dev.terse.destination.Percent;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.host.StaffPath;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.visit.LooseCodes;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Site;
import dev.terse.web.page.Form;
import dev.terse.web.page.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** What staff get at the root of a staff-only domain, and for a code that no link has. */
@Controller
@RequestMapping("/app/directory/{host}")
record DirectoryPages(
    Domains domains,
    LinkFinder finder,
    LooseCodes looseCodes,
    Links links,
    LinkAccess access,
    LinkViews views,
    CodeCheck codes,
    Site site) {
  private static final int NEAR_MATCHES = 5;

  /** Some of these may be hidden from the caller, or no longer active. */
  private static final int CANDIDATES = 20;

  /** A link under one of its codes, with the address that visits it. */
  record GoLink(LinkView link, String name, String href) {}

  /** A search that finds nothing shows near matches. */
  @GetMapping
  ModelAndView directory(Caller caller, Form form, @PathVariable String host) {
    Domain domain = domains.forStaff(host);
    ModelAndView page = page("app/directory", domain);
    if (!caller.can(Permission.READ)) {
      return page.addObject("goLinks", List.of());
    }
    LinkQuery query =
        LinkQuery.of(Map.of())
            .with("domain", domain.host())
            .with("state", "active")
            .with("q", form.optional("q"));
    return form.submit(
        () -> {
          LinkFinder.Page found =
              finder.find(
                  caller,
                  query,
                  new LinkFinder.Paging("clicks", null, form.optional("cursor"), null));
          List<GoLink> goLinks =
              found.items().isEmpty()
                  ? nearMatches(caller, new ShortCode(domain.id(), form.value("q").strip()))
                  : found.items().stream()
                      .map(link -> goLink(link, new ShortCode(domain.id(), link.code()), ""))
                      .toList();
          return page.addObject("cursor", found.nextCursor()).addObject("goLinks", goLinks);
        },
        () -> page);
  }

  /** The form's field {@code alias} has the path that was typed. */
  @GetMapping("/missing")
  ModelAndView missing(Caller caller, Form form, @PathVariable String host) {
    Domain domain = domains.forStaff(host);
    ShortCode typed =
        new ShortCode(domain.id(), Input.cut(form.value("alias"), 2 * ShortCode.MAX_LENGTH));
    ModelAndView page = page("app/missing", domain);
    page.setStatus(HttpStatus.NOT_FOUND);
    return page.addObject("typed", Words.host(domain.host()) + "/" + typed.text())
        .addObject("goLinks", caller.can(Permission.READ) ? nearMatches(caller, typed) : List.of())
        .addObject("verdict", codes.of(caller, domain.host(), typed.text()));
  }

  private ModelAndView page(String template, Domain domain) {
    return new ModelAndView(template, "domain", domain).addObject("face", domain.face());
  }

  /** The slip may be in the first segment of a path that a link would forward. */
  private List<GoLink> nearMatches(Caller caller, ShortCode typed) {
    List<LooseCodes.Found> found =
        Stream.of(typed.firstSegment(), typed)
            .distinct()
            .flatMap(code -> looseCodes.near(code).stream().limit(CANDIDATES))
            .toList();
    Map<Long, Link> stored =
        new HashMap<>(links.byId(found.stream().map(LooseCodes.Found::linkId).toList()));
    String rest = typed.text().substring(typed.firstSegment().text().length());
    Set<String> slips = Likeness.slipsOf(typed.firstSegment().loose());
    List<GoLink> matches = new ArrayList<>();
    for (LooseCodes.Found each : found) {
      // A link is offered once, under its likeliest code.
      Link link = stored.remove(each.linkId());
      if (link != null && access.sees(caller, link)) {
        boolean forwards = each.forwardsPath() && slips.contains(each.code().loose());
        matches.add(goLink(views.of(link, caller), each.code(), forwards ? rest : ""));
      }
    }
    return matches.stream()
        .filter(match -> match.link().state().equals("active"))
        .limit(NEAR_MATCHES)
        .toList();
  }

  private GoLink goLink(LinkView link, ShortCode code, String rest) {
    String host = domains.byId(code.domainId()).host();
    String path = Percent.PATH.encode("/" + (code.text() + rest).replace("%", "%25"));
    return new GoLink(
        link, Words.host(host) + "/" + code.text() + rest, site.path() + new StaffPath(host, path));
  }
}
