package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFinder;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import dev.terse.platform.store.Instance;
import dev.terse.shorten.Outcome;
import dev.terse.shorten.ShortenTransactions;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/")
record ShortenPage(
    ShortenTransactions shortener,
    Links links,
    LinkViews views,
    LinkFinder finder,
    Domains domains,
    Instance instance,
    Site site) {
  private static final int RECENT = 6;

  /**
   * With {@code made} it shows a new link, and with {@code copy} it fills the form from an existing
   * one.
   */
  @GetMapping
  ModelAndView show(Caller caller, Frame frame, Form form, HttpServletRequest request) {
    if (!caller.can(Permission.SHORTEN)) {
      String next =
          request.getQueryString() == null
              ? ""
              : "?next=" + URLEncoder.encode("/app/?" + request.getQueryString(), UTF_8);
      return Frame.goTo(frame.at(caller.isKnown() ? "links" : "sign-in" + next), null);
    }
    ModelAndView page = page(caller).addObject("link", made(caller, form.value("made")));
    if (form.optional("copy") != null) {
      caller.need(Permission.READ, "Duplicating a link");
      Link original = links.get(caller, form.value("domain"), form.value("copy"));
      if (original.hidesUrlsFrom(caller)) {
        throw new Problem(
            ProblemType.FORBIDDEN,
            "This link cannot be duplicated, because its destination is protected.");
      }
      LinkForm.copy(form, original.settings());
      page.addObject("original", views.of(original, caller));
    }
    return page;
  }

  @PostMapping
  ModelAndView shorten(Caller caller, Frame frame, Form form) {
    return form.submit(
        () -> {
          Outcome.Stored stored = shortener.one(caller, () -> LinkForm.toRequest(form));
          String made = "?made=" + proof(caller, stored.link().id());
          return Frame.goTo(frame.at(made + (stored.created() ? "" : "&reused=true")), null);
        },
        () -> page(caller));
  }

  /**
   * A caller who may only create cannot read links. So the address of the result proves that they
   * made this one.
   */
  private String proof(Caller caller, long linkId) {
    return linkId + "-" + instance.pseudonym("made " + linkId + " " + caller.owner());
  }

  private @Nullable LinkView made(Caller caller, String proof) {
    long id = proof.matches("\\d{1,18}-.*") ? Long.parseLong(proof.split("-", 2)[0]) : 0;
    Link link =
        MessageDigest.isEqual(proof.getBytes(UTF_8), proof(caller, id).getBytes(UTF_8))
            ? links.byId(List.of(id)).get(id)
            : null;
    return link != null && link.settings().owner().equals(caller.owner())
        ? views.of(link, caller)
        : null;
  }

  private ModelAndView page(Caller caller) {
    boolean reads = caller.can(Permission.READ);
    String address = Json.MAPPER.writeValueAsString(site.url().replace("%", "%25") + "/app/?url=");
    String bookmarklet = "javascript:void(open(" + address + "+encodeURIComponent(location.href)))";
    return new ModelAndView("app/shorten", "domains", domains.all())
        .addObject("recent", reads ? finder.newest(caller, RECENT) : List.of())
        .addObject("campaigns", reads ? finder.campaignValues(caller) : Map.of())
        .addObject("bookmarklet", bookmarklet);
  }
}
