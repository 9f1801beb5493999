package dev.terse.web;

import dev.terse.domain.BlockedHosts;
import dev.terse.domain.Domain;
import dev.terse.domain.DomainRegistry;
import dev.terse.domain.Domains;
import dev.terse.http.Json;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin")
class DomainPages {
  private final Domains domains;
  private final DomainRegistry registry;
  private final BlockedHosts blocked;

  DomainPages(Domains domains, DomainRegistry registry, BlockedHosts blocked) {
    this.domains = domains;
    this.registry = registry;
    this.blocked = blocked;
  }

  /** With {@code edit}, the form is that domain's. */
  @GetMapping("/domains")
  ModelAndView domains(Form form) {
    if (form.optional("edit") != null && !form.failed()) {
      Domain domain = registry.get(form.value("edit"));
      form.set("rootUrl", domain.rootUrl());
      form.set("notFoundUrl", domain.notFoundUrl());
    }
    return new ModelAndView("app/domains", "domains", domains.all());
  }

  @PostMapping("/domains")
  ModelAndView saveDomain(Frame frame, Form form) {
    return form.submit(
        () -> {
          String edited = form.optional("edit");
          if (edited == null) {
            registry.register(
                new DomainRegistry.NewDomain(
                    form.optional("host"), form.optional("rootUrl"), form.optional("notFoundUrl")));
          } else {
            registry.edit(
                edited,
                Json.MAPPER
                    .createObjectNode()
                    .put("rootUrl", form.optional("rootUrl"))
                    .put("notFoundUrl", form.optional("notFoundUrl")));
          }
          return Frame.goTo(frame.at("admin/domains"), edited == null ? "add" : "save");
        },
        () -> domains(form));
  }

  @PostMapping("/domains/remove")
  ModelAndView removeDomain(Frame frame, Form form, @RequestParam String name) {
    return form.submit(
        () -> {
          registry.remove(name);
          return Frame.goTo(frame.at("admin/domains"), "remove");
        },
        () -> domains(form));
  }

  @GetMapping("/blocked-hosts")
  ModelAndView blockedHosts() {
    return new ModelAndView("app/blocked-hosts", "hosts", blocked.all());
  }

  @PostMapping("/blocked-hosts")
  ModelAndView block(Frame frame, Form form) {
    return form.submit(
        () -> {
          blocked.block(form.optional("host"));
          return Frame.goTo(frame.at("admin/blocked-hosts"), "add");
        },
        this::blockedHosts);
  }

  @PostMapping("/blocked-hosts/remove")
  ModelAndView unblock(Frame frame, Form form, @RequestParam String name) {
    return form.submit(
        () -> {
          blocked.unblock(name);
          return Frame.goTo(frame.at("admin/blocked-hosts"), "remove");
        },
        this::blockedHosts);
  }
}
