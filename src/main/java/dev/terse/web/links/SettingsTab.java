package dev.terse.web.links;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.edit.SingleEdits;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.settings.LinkPatch;
import dev.terse.platform.http.Input;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Suggestions;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** The forms for a link's settings and its codes. */
@Controller
@RequestMapping("/app/links/{code}")
record SettingsTab(
    LinkAccess access,
    LinkTabs tabs,
    LinkForm linkForm,
    SingleEdits edits,
    CodeCheck codes,
    Suggestions suggestions,
    LinkFinder finder,
    Domains domains) {
  @GetMapping("/settings")
  ModelAndView show(Frame frame, Form form, @PathVariable String code) {
    Caller caller = frame.caller();
    Link link = tabs.find(frame, form, code);
    ModelAndView page =
        tabs.page("settings", caller, link)
            .addObject(
                "domains",
                domains.all().stream()
                    .filter(
                        domain ->
                            access.refusalOfCode(caller, link.domainId(), domain.id()) == null)
                    .toList());
    if (!caller.manages(link.settings().owner())) {
      return page;
    }
    String host = domains.byId(link.domainId()).host();
    form.prepare(
        "edit",
        blank -> {
          LinkForm.fill(blank, link.settings());
          blank.fill("alias", link.code());
        });
    form.prepare("codes", blank -> blank.set("aliasDomain", host));
    if (form.blames("alias")) {
      page.addObject(
          "verdict",
          codes.of(
              caller, requireNonNullElse(form.optional("aliasDomain"), host), LinkForm.code(form)));
    }
    return suggestions.addBoth(page, caller).addObject("campaigns", finder.campaignValues(caller));
  }

  /**
   * A changed code renames the link, so one Save takes all that was typed. The form uses the
   * address that older nodes refuse, because they would drop its campaign fields.
   */
  @PostMapping({"/settings", ""})
  ModelAndView save(Frame frame, Form form, @PathVariable String code) {
    Caller caller = frame.caller();
    UnaryOperator<Link> change =
        link -> {
          LinkPatch patch =
              linkForm.toPatch(caller, form, access.editable(caller, link).settings());
          String alias =
              form.changed("alias") ? Input.required("alias", LinkForm.code(form)) : null;
          return edits.edit(caller, link, patch, alias);
        };
    return tabs.save(
        "settings", frame, form.named("edit"), code, change, () -> show(frame, form, code));
  }

  /** A page of an older node sends {@code rename} here. */
  @PostMapping("/codes")
  ModelAndView addCode(Frame frame, Form form, @PathVariable String code) {
    UnaryOperator<Link> change =
        link -> {
          String alias = Input.required("alias", LinkForm.code(form));
          return form.optional("rename") == null
              ? edits.addCode(frame.caller(), link, alias, form.optional("aliasDomain"))
              : edits.edit(frame.caller(), link, new LinkPatch(), alias);
        };
    return tabs.save(
        "settings", frame, form.named("codes"), code, change, () -> show(frame, form, code));
  }
}
