package dev.terse.web;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Keys;
import dev.terse.access.People;
import dev.terse.access.Person;
import dev.terse.access.oidc.SingleSignOn;
import dev.terse.code.ShortCode;
import dev.terse.link.bulk.Edits;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFinder;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.QueryString;
import dev.terse.report.Shares;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import tools.jackson.databind.node.ObjectNode;

/** The admin's pages of people and of the audit trail. */
@Controller
@RequestMapping("/app/admin")
record PeoplePages(
    People people,
    Keys keys,
    Audit audit,
    Edits edits,
    LinkFinder finder,
    Shares shares,
    SingleSignOn singleSignOn) {
  private static final int LISTED = 200;

  /** With {@code id}, it also has that person's forms. */
  @GetMapping("/people")
  ModelAndView show(Caller caller, Form form, @RequestParam @Nullable UUID id) {
    List<Person> all = people.all();
    String wanted = ShortCode.fold(form.value("q").strip());
    Function<Person, String> text =
        each -> String.join(" ", each.name(), Objects.toString(each.email(), ""), each.owner());
    List<Person> found =
        all.stream().filter(each -> ShortCode.fold(text.apply(each)).contains(wanted)).toList();
    ModelAndView page =
        new ModelAndView("app/people", "people", found.stream().limit(LISTED).toList())
            .addObject("more", found.size() > LISTED)
            .addObject("nobody", all.isEmpty())
            .addObject("singleSignOn", singleSignOn.startUrl() != null);
    if (id != null) {
      Person person = people.get(id);
      if (!form.refused("owner")) {
        form.set("owner", person.owner());
      }
      String owner = person.owner();
      List<Person> others =
          all.stream().filter(other -> !other.disabled() && !other.equals(person)).toList();
      boolean shared =
          others.stream().anyMatch(other -> other.owner().equals(owner))
              || keys.all().stream()
                  .anyMatch(key -> key.personId() == null && key.owner().equals(owner));
      Stream<Person> heirs = others.stream().filter(other -> !other.owner().equals(owner));
      long owned = finder.count(LinkFilter.ownedBy(caller, owner).deleted(false));
      page.addObject("shared", shared)
          .addObject("chosen", person)
          .addObject("owned", owned)
          .addObject("shares", shares.countOf(owner))
          .addObject("heirs", heirs.limit(LISTED).toList());
    }
    return page;
  }

  /** Disables a person, and hands their links over if a new owner is named. */
  @PostMapping("/people/offboard")
  ModelAndView offboard(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          String typed = form.optional("newOwner");
          String heir = typed == null ? null : Input.line("newOwner", typed, 100);
          if (heir != null && caller.person() != null && caller.person().id().equals(id)) {
            throw Problem.invalid(
                "newOwner",
                "must be left empty when you disable yourself, because your own changes stop with"
                    + " your access");
          }
          Person person = people.change(caller, id, new People.Patch(true, null));
          return heir == null
              ? saved(frame, id)
              : EditPages.goTo(edits, caller, frame, edits.handOver(caller, person.owner(), heir));
        },
        () -> show(caller, form, id));
  }

  @PostMapping("/people/enable")
  ModelAndView enable(Caller caller, Frame frame, @RequestParam UUID id) {
    return saved(frame, people.change(caller, id, new People.Patch(false, null)).id());
  }

  @PostMapping("/people/owner")
  ModelAndView setOwner(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    form.set("form", "owner");
    People.Patch patch = new People.Patch(null, form.value("owner").strip());
    return form.submit(
        () -> saved(frame, people.change(caller, id, patch).id()), () -> show(caller, form, id));
  }

  @GetMapping("/audit")
  ModelAndView trail(Frame frame, Form form, Audit.Query query) {
    String filter = QueryString.from(Json.MAPPER.<ObjectNode>valueToTree(query).without("cursor"));
    ModelAndView page = new ModelAndView("app/audit", "actions", Audit.Action.values());
    page.addObject("here", frame.at("admin/audit?" + filter));
    return form.submit(() -> page.addObject("trail", audit.find(query)), () -> page);
  }

  private static ModelAndView saved(Frame frame, UUID id) {
    return Frame.goTo(frame.at("admin/people?id=" + id), "save");
  }
}
