package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.click.StatisticsQueries;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkView;
import dev.terse.link.Links;
import dev.terse.link.edit.History;
import dev.terse.link.edit.LinkEditor;
import dev.terse.link.edit.RouteTrial;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import dev.terse.report.Logos;
import java.util.Objects;
import java.util.function.Supplier;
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
    LinkEditor editor,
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
    LinkView view = links.view(link, caller);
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
  ModelAndView save(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain) {
    return change(
        "edit",
        caller,
        frame,
        form,
        code,
        domain,
        () -> editor.edit(caller, domain, code, LinkForm.toPatch(form)));
  }

  @PostMapping("/codes")
  ModelAndView changeCodes(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain) {
    return change(
        "codes",
        caller,
        frame,
        form,
        code,
        domain,
        () -> {
          String alias = Input.required("alias", form.optional("alias"));
          return form.optional("rename") == null
              ? editor.addCode(caller, domain, code, alias, form.optional("aliasDomain"))
              : editor.edit(caller, domain, code, new LinkPatch(), alias);
        });
  }

  @PostMapping("/rules")
  ModelAndView changeRules(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain) {
    return change(
        "rules",
        caller,
        frame,
        form,
        code,
        domain,
        () -> editor.edit(caller, domain, code, old -> RoutingForms.rules(form, old)));
  }

  @PostMapping("/split")
  ModelAndView changeSplit(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain) {
    return change(
        "split",
        caller,
        frame,
        form,
        code,
        domain,
        () -> editor.edit(caller, domain, code, old -> RoutingForms.split(form, old)));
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
            editor.revert(caller, domain, code, version);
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
    Link link = links.get(caller, domain, code);
    ModelAndView answer = new ModelAndView("app/routing :: #route");
    return form.submit(
        () ->
            answer.addObject(
                "route",
                trial.answer(
                    link,
                    caller,
                    new RouteTrial.Question(
                        form.optional("system"),
                        form.optional("device"),
                        form.optional("country"),
                        form.optional("language"),
                        Objects.toString(form.time("at"), null)))),
        () -> answer);
  }

  /** Sends one of the page's forms, and comes back to the place where it stands. */
  private ModelAndView change(
      String name,
      Caller caller,
      Frame frame,
      Form form,
      String code,
      String domain,
      Supplier<Link> edit) {
    form.set("form", name);
    return form.submit(
        () -> {
          LinkView link = links.view(edit.get(), caller);
          return Frame.goTo(
              frame.link(link.code(), link.domain(), "")
                  + "&done=save"
                  + (name.equals("edit") ? "" : "#" + name),
              null);
        },
        () -> show(caller, form, code, domain, null));
  }

  @PostMapping("/delete")
  ModelAndView delete(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.setDeleted(caller, domain, code, true);
    return Frame.goTo(frame.link(code, domain, ""), "delete");
  }

  @PostMapping("/restore")
  ModelAndView restore(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.setDeleted(caller, domain, code, false);
    return Frame.goTo(frame.link(code, domain, ""), "restore");
  }

  @PostMapping("/erase")
  ModelAndView erase(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.erase(caller, domain, code);
    return Frame.goTo(frame.at("links"), "erase");
  }
}
