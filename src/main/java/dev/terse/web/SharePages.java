package dev.terse.web;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.link.search.LinkQuery;
import dev.terse.report.Shares;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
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
record SharePages(Shares shares, SharedCharts charts, Clock clock) {
  /** With {@code new}, it has a form for sharing the filter in its address. */
  @GetMapping("/shares")
  ModelAndView list(Caller caller, Frame frame, LinkQuery filter, HttpServletRequest request) {
    return new ModelAndView("app/shares", "shares", shares.of(caller))
        .addObject("filter", filter)
        .addObject("now", clock.instant())
        .addObject("here", frame.at("shares?" + requireNonNullElse(request.getQueryString(), "")));
  }

  @PostMapping("/shares")
  ModelAndView create(
      Caller caller, Frame frame, Form form, LinkQuery filter, HttpServletRequest request) {
    return form.submit(
        () -> {
          shares.create(caller, filter, form.optional("name"), form.time("expiresAt"));
          return Frame.goTo(frame.at("shares"), "share");
        },
        () -> list(caller, frame, filter, request));
  }

  @PostMapping("/shares/revoke")
  ModelAndView revoke(Caller caller, Frame frame, @RequestParam UUID id) {
    shares.revoke(caller, id);
    return Frame.goTo(frame.at("shares"), "unshare");
  }

  @GetMapping("/shared/{token}")
  ModelAndView show(Form form, @PathVariable String token, HttpServletResponse response) {
    response.setHeader("X-Robots-Tag", "noindex, nofollow");
    Shares.Opened opened = shares.open(token);
    if (form.optional("timeZone") == null) {
      form.set("timeZone", requireNonNullElse(opened.share().filter().timeZone(), "UTC"));
    }
    ModelAndView page =
        new ModelAndView("app/shared", "name", opened.share().name()).addObject("shared", true);
    return form.submit(() -> page.addObject("charts", charts.of(opened, form)), () -> page);
  }
}
