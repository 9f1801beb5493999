package dev.terse.web.admin;

import dev.terse.access.Audit;
import dev.terse.web.page.Frame;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** The admin's pages that have no form. */
@Controller
@RequestMapping("/app/admin")
record AdminPages(Audit audit) {
  @GetMapping({"", "/"})
  ModelAndView first(Frame frame) {
    return Frame.goTo(frame.at("admin/keys"), null);
  }

  @GetMapping("/backups")
  ModelAndView backups() {
    return new ModelAndView("app/backups")
        .addObject("last", audit.last(Audit.Action.BACKUP_STARTED).orElse(null));
  }
}
