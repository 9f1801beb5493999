package dev.terse.web;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.click.StatisticsQueries;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.Permits;
import dev.terse.report.Shares;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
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
class SharePages {
  private final Shares shares;
  private final StatisticsQueries statistics;
  private final Clock clock;

  /** Anybody with an address can ask, so they must not take all the connections. */
  private final Permits permits = new Permits(2, Duration.ofSeconds(3));

  SharePages(Shares shares, StatisticsQueries statistics, Clock clock) {
    this.shares = shares;
    this.statistics = statistics;
    this.clock = clock;
  }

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

  /** The address chooses only the period. The links come from the stored filter alone. */
  @GetMapping("/shared/{token}")
  ModelAndView show(Form form, @PathVariable String token, HttpServletResponse response) {
    response.setHeader("X-Robots-Tag", "noindex, nofollow");
    Shares.Opened opened = shares.open(token);
    if (form.optional("timeZone") == null) {
      form.set("timeZone", requireNonNullElse(opened.share().filter().timeZone(), "UTC"));
    }
    ModelAndView page =
        new ModelAndView("app/shared", "name", opened.share().name()).addObject("shared", true);
    try (var unused = permits.take()) {
      return form.submit(() -> page.addObject("charts", charts(form, opened.links())), () -> page);
    }
  }

  private Charts charts(Form form, LinkFilter links) {
    Period period = Period.of(form, clock.instant(), () -> statistics.firstClick(links));
    return Charts.of(statistics.of(links, period.query()), period, clock.instant(), false);
  }
}
