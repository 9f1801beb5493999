package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.click.StatisticsQueries;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.edit.History;
import dev.terse.link.edit.SingleEdits;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import dev.terse.redirect.RouteTrial;
import dev.terse.report.Logos;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/links/{code}")
record LinkPage(
    Links links,
    LinkViews views,
    SingleEdits edits,
    History history,
    Routing.Reader routing,
    RouteTrial trial,
    StatisticsQueries statistics,
    Logos logos,
    Domains domains) {

  @GetMapping
  ModelAndView show(
      Caller caller,
      Form form,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @RequestParam @Nullable Long cursor) {
    Link link = links.get(caller, domain, code);
    LinkView view = views.of(link, caller);
    // A form that was refused keeps what was typed into it.
    if (caller.manages(view.owner()) && !form.refused("edit")) {
      LinkForm.fill(form, link.settings());
    }
    if (caller.manages(view.owner()) && !form.refused("split")) {
      RoutingForms.fillSplit(form, link.settings());
    }
    return new ModelAndView("app/link", "link", view)
        .addObject("editable", LinkForm.SHOWN.stream().map(Setting::name).toList())
        .addObject("history", history.of(link, caller, cursor))
        .addObject("routing", link.hidesUrlsFrom(caller) ? null : routing.of(link))
        .addObject("domains", domains.all())
        .addObject("undated", statistics.undated(link))
        .addObject("hasLogo", logos.has(domains.byId(link.domainId())))
        .addObject("firstPage", cursor == null)
        .addObject("onLocalhost", Site.isLoopback(view.domain()));
  }

  @PostMapping
  ModelAndView save(Frame frame, Form form, @PathVariable String code) {
    return change(
        "edit",
        frame,
        form,
        code,
        link -> edits.edit(frame.caller(), link, LinkForm.toPatch(form), null));
  }

  @PostMapping("/codes")
  ModelAndView changeCodes(Frame frame, Form form, @PathVariable String code) {
    UnaryOperator<Link> edit =
        link -> {
          String alias = Input.required("alias", form.optional("alias"));
          return form.optional("rename") == null
              ? edits.addCode(frame.caller(), link, alias, form.optional("aliasDomain"))
              : edits.edit(frame.caller(), link, new LinkPatch(), alias);
        };
    return change("codes", frame, form, code, edit);
  }

  @PostMapping("/rules")
  ModelAndView changeRules(Frame frame, Form form, @PathVariable String code) {
    Function<LinkSettings, LinkPatch> patch = old -> RoutingForms.rules(form, old);
    return change("rules", frame, form, code, link -> edits.edit(frame.caller(), link, patch));
  }

  @PostMapping("/split")
  ModelAndView changeSplit(Frame frame, Form form, @PathVariable String code) {
    Function<LinkSettings, LinkPatch> patch = old -> RoutingForms.split(form, old);
    return change("split", frame, form, code, link -> edits.edit(frame.caller(), link, patch));
  }

  @PostMapping("/revert")
  ModelAndView revert(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain,
      @RequestParam long version) {
    return form.submit(
        () -> {
          try {
            edits.revert(caller, links.get(caller, domain, code), version);
          } catch (Problem refused) {
            // The field at fault is not one that was typed into.
            throw refused.document().field() == null
                ? refused
                : new Problem(
                    ProblemType.CONFLICT, "That version cannot come back: " + refused.getMessage());
          }
          return Frame.goTo(frame.link(code, domain, ""), "revert");
        },
        () -> show(caller, form, code, domain, null));
  }

  /** Loaded into the link's page by its script. */
  @GetMapping("/route")
  ModelAndView tryRoute(
      Caller caller, Form form, @PathVariable String code, @RequestParam @Nullable String domain) {
    // A link that is out of reach is an error of the page, and not of the form.
    links.get(caller, domain, code);
    ModelAndView answer = new ModelAndView("app/routing :: #route");
    return form.submit(
        () -> answer.addObject("route", trial.getRoute(caller, code, domain, visitorIn(form))),
        () -> answer);
  }

  private static RouteTrial.Question visitorIn(Form form) {
    return new RouteTrial.Question(
        form.optional("system"),
        form.optional("device"),
        form.optional("country"),
        form.optional("language"),
        Objects.toString(form.time("at"), null));
  }

  /** Sends one of the page's forms, and comes back to the place where it stands. */
  private ModelAndView change(
      String name, Frame frame, Form form, String code, UnaryOperator<Link> edit) {
    Caller caller = frame.caller();
    String domain = form.optional("domain");
    String anchor = name.equals("edit") ? "" : "#" + name;
    form.set("form", name);
    return form.submit(
        () -> {
          LinkView link = views.of(edit.apply(links.get(caller, domain, code)), caller);
          return Frame.goTo(
              frame.link(link.code(), link.domain(), "") + "&done=save" + anchor, null);
        },
        () -> show(caller, form, code, domain, null));
  }

  @PostMapping("/delete")
  ModelAndView delete(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    edits.setDeleted(caller, links.get(caller, domain, code), true);
    return Frame.goTo(frame.link(code, domain, ""), "delete");
  }

  @PostMapping("/restore")
  ModelAndView restore(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    edits.setDeleted(caller, links.get(caller, domain, code), false);
    return Frame.goTo(frame.link(code, domain, ""), "restore");
  }

  @PostMapping("/erase")
  ModelAndView erase(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    edits.erase(caller, links.get(caller, domain, code));
    return Frame.goTo(frame.at("links"), "erase");
  }
}
