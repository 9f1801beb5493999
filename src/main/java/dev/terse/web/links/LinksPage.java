package dev.terse.web.links;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.click.RecentClicks;
import dev.terse.host.Domains;
import dev.terse.link.LinkView;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Json;
import dev.terse.web.page.Address;
import dev.terse.web.page.FilterBar;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Preferences;
import dev.terse.web.page.Words;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

/** The list of links, which is the home page of somebody who is signed in. */
@Controller
record LinksPage(
    LinkFinder finder,
    LinkFilters filters,
    FilterBar filterBar,
    RecentClicks recent,
    Preferences preferences,
    Domains domains,
    FirstSteps firstSteps) {
  /** Counting further would make the list slow. */
  private static final long COUNTED = 100_000;

  private static final int LONGEST_SEARCH = 300;

  /**
   * An address with a scheme, or a host with a path or with www. A host alone is usually a search.
   */
  private static final Pattern ADDRESS =
      Pattern.compile("(?i)(https?://|www\\.|[\\p{L}\\d-]{1,63}(\\.[\\p{L}\\d-]{1,63}){1,9}/)\\S+");

  /** A link, with the points of the line that shows its last 14 days. */
  record ListedLink(LinkView link, String trend, long recentClicks) {
    static ListedLink of(LinkView link, long[] days) {
      double most = Math.max(1, LongStream.of(days).max().orElse(0));
      String trend =
          IntStream.range(0, days.length)
              .mapToObj(day -> day + "," + Math.round(20 - 20 * days[day] / most))
              .collect(joining(" "));
      return new ListedLink(link, trend, LongStream.of(days).sum());
    }
  }

  @GetMapping("/app/links")
  ModelAndView show(
      Frame frame,
      Form form,
      LinkQuery typed,
      LinkFinder.Paging paging,
      HttpServletRequest request,
      HttpServletResponse response) {
    // An address that names any part of a filter means exactly that, even if the part is empty.
    if (Json.typesOf(LinkQuery.class).keySet().stream().noneMatch(form::has)) {
      return list(frame, form, usualFilter(frame.caller(), request), paging, request);
    }
    if (form.has("domain")) {
      String host = Input.cut(form.value("domain"), 253);
      preferences.put(Preferences.Name.LISTED_DOMAIN, host, response);
    }
    return list(frame, form, typed, paging, request);
  }

  ModelAndView home(Frame frame, Form form, HttpServletRequest request) {
    LinkFinder.Paging first = new LinkFinder.Paging(null, null, null, null);
    return list(frame, form, usualFilter(frame.caller(), request), first, request);
  }

  /** The caller's own links, on the domain that they last chose. */
  private LinkQuery usualFilter(Caller caller, HttpServletRequest request) {
    return LinkQuery.of(Map.of())
        .with(
            "owner",
            caller.seesAllOwners() && caller.can(Permission.CREATE) ? caller.owner() : null)
        .with("domain", preferences.domain(Preferences.Name.LISTED_DOMAIN, request));
  }

  private ModelAndView list(
      Frame frame,
      Form form,
      LinkQuery typed,
      LinkFinder.Paging paging,
      HttpServletRequest request) {
    Caller caller = frame.caller();
    LinkQuery query = filterBar.read(caller, form, typed);
    String pasted = addressIn(query, caller);
    boolean filtered =
        (caller.owner().equals(query.owner()) ? query.with("owner", null) : query).narrows();
    Address view =
        frame.at("links").with("owner", "").withAll(query).with("sort", form.optional("sort"));
    ModelAndView page =
        filterBar
            .addTo(new ModelAndView("app/links", "view", view), caller, request)
            .addObject("pasted", pasted)
            .addObject("filtered", filtered);
    if (pasted != null && pasted.length() > LONGEST_SEARCH) {
      return page;
    }
    return form.submit(
        () -> {
          LinkFilter filter = filters.listing(caller, query);
          LinkFinder.Page found = finder.find(caller, filter, paging);
          boolean whole = found.nextCursor() == null && paging.cursor() == null;
          long total = whole ? found.items().size() : finder.count(filter, COUNTED + 1);
          return page.addObject("rows", rows(found, frame.zone()))
              .addObject("cursor", found.nextCursor())
              .addObject(
                  "total", total > COUNTED ? Words.number(COUNTED) + "+" : Words.number(total))
              .addObject("steps", whole && !filtered ? firstSteps.of(frame, request) : List.of());
        },
        () -> page);
  }

  private List<ListedLink> rows(LinkFinder.Page found, ZoneId zone) {
    List<long[]> days = recent.byDay(found.ids(), zone);
    return IntStream.range(0, days.size())
        .mapToObj(n -> ListedLink.of(found.items().get(n), days.get(n)))
        .toList();
  }

  /** The search text, if it is an address that the caller could shorten. */
  private @Nullable String addressIn(LinkQuery query, Caller caller) {
    String text = requireNonNullElse(query.q(), "").strip();
    return caller.can(Permission.SHORTEN)
            && ADDRESS.matcher(text).matches()
            && domains.codeIn(text) == null
        ? text
        : null;
  }
}
