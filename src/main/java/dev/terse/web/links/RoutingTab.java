package dev.terse.web.links;

import dev.terse.link.Link;
import dev.terse.link.edit.SingleEdits;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.redirect.RouteTrial;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.RuleText;
import java.util.Objects;
import java.util.function.Function;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** A link's rules, its split test, and the form that tries them. */
@Controller
@RequestMapping("/app/links/{code}")
record RoutingTab(
    LinkTabs tabs,
    Routing.Reader routing,
    RoutingForms forms,
    SingleEdits edits,
    RouteTrial trial) {
  @GetMapping("/routing")
  ModelAndView show(Frame frame, Form form, @PathVariable String code) {
    Link link = tabs.find(frame, form, code);
    ModelAndView page = tabs.page("routing", frame.caller(), link);
    if (link.hidesUrlsFrom(frame.caller())) {
      return page;
    }
    form.prepare("test", blank -> RoutingForms.fillSplit(blank, link.settings()));
    return page.addObject("routing", routing.of(link));
  }

  /** The buttons beside a rule are no part of the dialog that adds one. */
  @PostMapping("/rules")
  ModelAndView changeRules(Frame frame, Form form, @PathVariable String code) {
    form.named(form.touches("up", "remove") ? "order" : "rule");
    return save(frame, form, code, old -> forms.rules(form, old));
  }

  @PostMapping("/split")
  ModelAndView changeSplit(Frame frame, Form form, @PathVariable String code) {
    form.named(form.touches("winner", "end") ? "result" : "test");
    return save(frame, form, code, old -> forms.split(form, old));
  }

  private ModelAndView save(
      Frame frame, Form form, String code, Function<LinkSettings, LinkPatch> patch) {
    return tabs.save(
        "routing",
        frame,
        form,
        code,
        link -> edits.edit(frame.caller(), link, patch),
        () -> show(frame, form, code));
  }

  /** Loaded into the tab by its script. */
  @GetMapping("/route")
  ModelAndView tryRoute(Frame frame, Form form, @PathVariable String code) {
    // A link that is out of reach is an error of the page, and not of the form.
    tabs.find(frame, form, code);
    ModelAndView answer = new ModelAndView("app/link-routing :: #route");
    return form.submit(
        () ->
            answer.addObject(
                "route",
                trial.getRoute(frame.caller(), code, form.optional("domain"), visitorIn(form))),
        () -> answer);
  }

  private static RouteTrial.Question visitorIn(Form form) {
    return new RouteTrial.Question(
        form.optional("system"),
        form.optional("device"),
        form.optional("country"),
        RuleText.languageCode(form.value("language").strip()).orElse(form.optional("language")),
        Objects.toString(form.time("at"), null));
  }
}
