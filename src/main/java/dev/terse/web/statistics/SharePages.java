package dev.terse.web.statistics;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.link.search.LinkQuery;
import dev.terse.report.Shares;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import jakarta.servlet.http.HttpServletResponse;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The list of shares, and the page that a share's address shows to anybody. */
@Controller
@RequestMapping("/app")
record SharePages(Shares shares, SharedCharts charts, ChartPanel panel) {
  /** With {@code new}, it opens the form for sharing the filter in its address. */
  @GetMapping("/shares")
  ModelAndView list(Caller caller, Frame frame, Form form, LinkQuery filter) {
    if (form.touches("new")) {
      form.set("open", "share");
    }
    return new ModelAndView("app/shares", "shares", shares.of(caller))
        .addObject("filter", filter)
        .addObject("here", frame.at("shares").withAll(filter));
  }

  @PostMapping("/shares")
  ModelAndView create(Caller caller, Frame frame, Form form, LinkQuery filter) {
    return form.named("share")
        .submit(
            () -> {
              shares.create(caller, filter, form.optional("name"), form.time("expiresAt"));
              return Frame.goTo(frame.at("shares"), "share");
            },
            () -> list(caller, frame, form, filter));
  }

  @PostMapping("/shares/revoke")
  ModelAndView revoke(Caller caller, Frame frame, @RequestParam UUID id) {
    shares.revoke(caller, id);
    return Frame.goTo(frame.at("shares"), "unshare");
  }

  @GetMapping("/shared/{token}")
  ModelAndView show(
      Frame frame, Form form, @PathVariable String token, HttpServletResponse response) {
    response.setHeader("X-Robots-Tag", "noindex, nofollow");
    Shares.Opened opened = shares.open(token);
    if (form.optional("timeZone") == null) {
      form.set("timeZone", requireNonNullElse(opened.share().filter().timeZone(), "UTC"));
    }
    ModelAndView page =
        new ModelAndView("app/shared", "name", opened.share().name())
            .addObject("shared", true)
            .addObject("face", opened.domain().face());
    return panel.addTo(page, frame.at("shared/" + token), form, () -> charts.of(opened, form));
  }
}
