package dev.terse.web.admin;

import dev.terse.host.BlockedHosts;
import dev.terse.host.Domain;
import dev.terse.host.DomainRegistry;
import dev.terse.host.Domains;
import dev.terse.host.WellKnownFiles;
import dev.terse.report.Logos;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin")
record DomainPages(
    Domains domains,
    DomainRegistry registry,
    BlockedHosts blocked,
    WellKnownFiles files,
    Logos logos) {

  /** With {@code edit}, it is the page of that domain. */
  @GetMapping("/domains")
  ModelAndView domains(Form form) {
    if (form.optional("edit") == null) {
      return new ModelAndView("app/domains", "domains", domains.all());
    }
    Domain domain = registry.get(form.value("edit"));
    form.prepare(
        "domain",
        blank -> {
          blank.fill("rootUrl", domain.rootUrl());
          blank.fill("notFoundUrl", domain.notFoundUrl());
          blank.fill("expiredUrl", domain.expiredUrl());
        });
    Map<String, Boolean> served = new LinkedHashMap<>();
    for (String name : WellKnownFiles.NAMES) {
      String text = files.find(domain, name).orElse(null);
      served.put(name, text != null);
      form.prepare(name, blank -> blank.set(name, text));
    }
    return new ModelAndView("app/domain", "domain", domain)
        .addObject("hasLogo", logos.has(domain))
        .addObject("files", served);
  }

  /** Stores the file that the form is named for, or removes it if its text is empty. */
  @PostMapping("/domains/well-known")
  ModelAndView saveFile(Frame frame, Form form) {
    return form.submit(
        () -> {
          Domain domain = registry.get(form.value("edit"));
          String name = form.value("form");
          if (form.optional(name) == null) {
            files.delete(frame.caller(), domain, name);
          } else {
            files.put(frame.caller(), domain, name, form.value(name));
          }
          return Frame.goTo(frame.at("admin/domains").with("edit", domain.host()), "save");
        },
        () -> domains(form));
  }

  @PostMapping("/domains")
  ModelAndView saveDomain(Frame frame, Form form) {
    return form.named("domain")
        .submit(
            () -> {
              String edited = form.optional("edit");
              String root = form.optional("rootUrl");
              String notFound = form.optional("notFoundUrl");
              String expired = form.optional("expiredUrl");
              if (edited == null) {
                registry.register(
                    frame.caller(),
                    new DomainRegistry.NewDomain(form.optional("host"), root, notFound, expired));
              } else {
                registry.edit(
                    frame.caller(),
                    edited,
                    new DomainRegistry.Fallbacks(root, notFound, expired),
                    form::changed);
              }
              return Frame.goTo(frame.at("admin/domains"), edited == null ? "add" : "save");
            },
            () -> domains(form));
  }

  @PostMapping("/domains/remove")
  ModelAndView removeDomain(Frame frame, Form form, @RequestParam String name) {
    return form.submit(
        () -> {
          registry.remove(frame.caller(), name);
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
    return form.named("block")
        .submit(
            () -> {
              blocked.block(frame.caller(), form.optional("host"));
              return Frame.goTo(frame.at("admin/blocked-hosts"), "add");
            },
            this::blockedHosts);
  }

  @PostMapping("/blocked-hosts/remove")
  ModelAndView unblock(Frame frame, Form form, @RequestParam String name) {
    return form.submit(
        () -> {
          blocked.unblock(frame.caller(), name);
          return Frame.goTo(frame.at("admin/blocked-hosts"), "remove");
        },
        this::blockedHosts);
  }
}
