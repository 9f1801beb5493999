package dev.terse.web;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.click.ReportQueries;
import dev.terse.click.Statistics;
import dev.terse.click.StatisticsQueries;
import dev.terse.click.Visitors;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.search.Grouping;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.search.Tags;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.QueryString;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Controller;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app")
record StatisticsPages(
    StatisticsQueries statistics,
    ReportQueries reports,
    Links links,
    Tags tags,
    LinkFilters filters,
    Domains domains,
    Visitors visitors,
    Clock clock) {
  private static final int ROWS_SHOWN = 100;

  @GetMapping("/overview")
  ModelAndView overview(Caller caller) {
    return new ModelAndView("app/overview", "tags", tags.recent(caller))
        .addObject("domains", domains.all());
  }

  /**
   * Loaded into a page by its script, which knows the viewer's time zone if the address has none.
   */
  @GetMapping("/charts")
  ModelAndView charts(Caller caller, Frame frame, Form form, LinkQuery typed) {
    Link link =
        form.value("code").isEmpty()
            ? null
            : links.get(caller, form.value("domain"), form.value("code"));
    ModelAndView part =
        new ModelAndView("app/charts :: #charts", "countrySource", visitors.countrySource().name());
    return form.submit(
        () -> {
          LinkQuery query = TagText.resolve(typed, tags, caller);
          return link == null
              ? ofFilter(caller, frame, form, query, part)
              : ofLink(caller, form, link, part);
        },
        () -> part);
  }

  private ModelAndView ofLink(Caller caller, Form form, Link link, ModelAndView part) {
    Period period = Period.of(form, clock.instant(), () -> statistics.firstClick(link));
    Statistics clicks = statistics.of(link, caller, period.query());
    return part.addObject(
        "charts", Charts.of(clicks, period, clock.instant(), link.codes().size() > 1));
  }

  private ModelAndView ofFilter(
      Caller caller, Frame frame, Form form, LinkQuery query, ModelAndView part) {
    Supplier<LinkFilter> filter = SingletonSupplier.of(() -> filters.counting(caller, query));
    Period period = Period.of(form, clock.instant(), () -> statistics.firstClick(filter.get()));
    Grouping by =
        Input.choice("by", requireNonNullElse(form.optional("by"), "link"), Grouping.class);
    List<ReportQueries.Item> items =
        reports.first(filter.get(), by, period.query(), ROWS_SHOWN + 1);
    Statistics clicks = statistics.of(filter.get(), period.query());
    String parameters = QueryString.from(query.with("timeZone", null));
    String report = "report?by=" + by.label() + "&" + period.parameters() + "&" + parameters;
    return part.addObject("charts", Charts.of(clicks, period, clock.instant(), false))
        .addObject("items", items.stream().limit(ROWS_SHOWN).toList())
        .addObject("moreItems", items.size() > ROWS_SHOWN)
        .addObject("by", by.label())
        .addObject("download", frame.at(report))
        .addObject("filter", query)
        .addObject("share", frame.at("shares?new=true&" + parameters));
  }
}
