package dev.terse.web;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.link.bulk.EditReport;
import dev.terse.link.bulk.Edits;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.search.Tags;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.QueryString;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import tools.jackson.databind.node.ObjectNode;

@Controller
@RequestMapping("/app")
record LinksPage(
    LinkFinder finder, LinkFilters filters, Edits edits, Tags tags, Domains domains, Clock clock) {
  /** Counting further would make the list slow. */
  private static final long COUNTED = 100_000;

  @GetMapping("/links")
  ModelAndView show(
      Caller caller,
      Frame frame,
      Form form,
      LinkQuery typed,
      LinkFinder.Paging paging,
      @RequestHeader(name = "HX-Request", defaultValue = "false") boolean resultsOnly) {
    ModelAndView page =
        resultsOnly
            ? new ModelAndView("app/links :: #results")
            : new ModelAndView(
                "app/links", Map.of("tags", tags.recent(caller), "domains", domains.all()));
    page.addObject("filtered", typed.narrows());
    if (Boolean.TRUE.equals(typed.deleted())) {
      form.set("state", "deleted");
    }
    return form.submit(
        () -> {
          LinkQuery query = TagText.resolve(typed, tags, caller);
          form.set("tag", TagText.format(requireNonNullElse(query.tag(), List.of())));
          LinkFilter filter = filters.listing(caller, query);
          LinkFinder.Page found = finder.find(caller, filter, paging);
          long total =
              found.nextCursor() == null && paging.cursor() == null
                  ? found.items().size()
                  : finder.count(filter, COUNTED + 1);
          return page.addObject("links", found.items())
              .addObject("cursor", found.nextCursor())
              .addObject("here", here(frame, form, query))
              .addObject(
                  "total", total > COUNTED ? "over " + frame.links(COUNTED) : frame.links(total));
        },
        () -> page);
  }

  /** Loaded into the list by its script. */
  @PostMapping("/edits/preview")
  ModelAndView preview(
      Caller caller,
      Form form,
      LinkQuery query,
      @RequestParam @Nullable UUID previewed,
      HttpServletRequest request) {
    // Nobody reads the earlier preview any more, and it could hold up real edits.
    if (previewed != null && edits.jobs().get(caller, previewed).dryRun()) {
      edits.jobs().cancel(caller, previewed);
    }
    ModelAndView part = new ModelAndView("app/edit-report :: #preview");
    return form.submit(
        () -> {
          EditReport started = edits.start(caller, SelectionForm.read(form, query, request, true));
          Instant expiry = form.value("action").equals("expire") ? form.time("expiresAt") : null;
          return part.addObject(
                  "edit",
                  edits.withDetails(
                      caller, edits.jobs().await(caller, started.id(), EditPages.PATIENCE)))
              .addObject("expiresAtOnce", expiry != null && !expiry.isAfter(clock.instant()));
        },
        () -> part);
  }

  @PostMapping("/links")
  ModelAndView changeSelection(
      Caller caller, Frame frame, Form form, LinkQuery query, HttpServletRequest request) {
    return EditPages.goTo(
        edits, caller, frame, edits.start(caller, SelectionForm.read(form, query, request, false)));
  }

  /** This list's address, with its filter as the API takes it. */
  private static String here(Frame frame, Form form, LinkQuery query) {
    ObjectNode fields = Json.MAPPER.valueToTree(query);
    return frame.at("links?" + QueryString.from(fields.put("sort", form.optional("sort"))));
  }
}
