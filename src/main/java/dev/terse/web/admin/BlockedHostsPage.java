package dev.terse.web.admin;

import dev.terse.host.BlockedHosts;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin")
record BlockedHostsPage(BlockedHosts blocked) {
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
