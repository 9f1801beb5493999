package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.domain.Domains;
import dev.terse.http.Input;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.link.LinkEditor;
import dev.terse.link.LinkFinder;
import dev.terse.link.Options;
import dev.terse.link.Tags;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/links")
class LinksPage {
  private static final int MAX_SELECTION = 500;

  private final LinkFinder finder;
  private final LinkEditor editor;
  private final Tags tags;
  private final Domains domains;

  private enum Action {
    TAG,
    DISABLE,
    ENABLE,
    DELETE,
    RESTORE
  }

  LinksPage(LinkFinder finder, LinkEditor editor, Tags tags, Domains domains) {
    this.finder = finder;
    this.editor = editor;
    this.tags = tags;
    this.domains = domains;
  }

  @GetMapping
  ModelAndView show(
      Caller caller,
      Frame frame,
      Form form,
      @RequestHeader(name = "HX-Request", defaultValue = "false") boolean resultsOnly) {
    Supplier<ModelAndView> frameOnly =
        () ->
            resultsOnly
                ? new ModelAndView("app/links :: #results")
                : new ModelAndView(
                    "app/links", Map.of("tags", tags.recent(caller), "domains", domains.all()));
    ModelAndView page =
        form.submit(
            () -> {
              LinkFinder.Page found =
                  finder.find(
                      caller,
                      new LinkFinder.Query(
                          form.value("q"),
                          form.value("tag"),
                          form.value("domain"),
                          form.value("deleted").equals("true"),
                          form.value("sort"),
                          null,
                          form.value("cursor")));
              return frameOnly
                  .get()
                  .addObject("links", found.items())
                  .addObject("cursor", found.nextCursor());
            },
            frameOnly);
    return page.addObject("here", here(frame, form));
  }

  /** Each link is its own change, so one that cannot be changed does not hold back the others. */
  @PostMapping
  ModelAndView changeSelection(Caller caller, Frame frame, Form form, HttpServletRequest request) {
    String[] selection = requireNonNullElse(request.getParameterValues("link"), new String[0]);
    return form.submit(
        () -> {
          Action action = Input.choice("action", form.value("action"), Action.class);
          if (selection.length == 0 || selection.length > MAX_SELECTION) {
            throw new Problem(
                ProblemType.INVALID_REQUEST, "Select from 1 to " + MAX_SELECTION + " links.");
          }
          if (action == Action.TAG) {
            Options.tag("newTag", form.value("newTag"));
          }
          List<String> failures = new ArrayList<>();
          for (String link : selection) {
            int slash = link.indexOf('/');
            try {
              change(
                  caller,
                  link.substring(0, Math.max(0, slash)),
                  link.substring(slash + 1),
                  action,
                  form.value("newTag"));
            } catch (Problem refused) {
              failures.add(link + ": " + refused.getMessage());
            }
          }
          if (!failures.isEmpty()) {
            throw new Problem(
                ProblemType.CONFLICT,
                failures.size()
                    + " of "
                    + selection.length
                    + " could not be changed. "
                    + failures.get(0));
          }
          return Frame.goTo(here(frame, form), form.value("action"));
        },
        () -> show(caller, frame, form, false).addObject("selection", List.of(selection)));
  }

  private void change(Caller caller, String domain, String code, Action action, String tag) {
    switch (action) {
      case TAG -> editor.addTag(caller, domain, code, tag);
      case DISABLE, ENABLE ->
          editor.edit(
              caller,
              domain,
              code,
              Json.MAPPER.valueToTree(Map.of("disabled", action == Action.DISABLE)));
      case DELETE, RESTORE -> editor.setDeleted(caller, domain, code, action == Action.DELETE);
    }
  }

  /** This list's address, with its filters. */
  private static String here(Frame frame, Form form) {
    return Stream.of("q", "tag", "domain", "deleted", "sort")
        .map(name -> name + "=" + URLEncoder.encode(form.value(name), UTF_8))
        .collect(Collectors.joining("&", frame.at("links?"), ""));
  }
}
