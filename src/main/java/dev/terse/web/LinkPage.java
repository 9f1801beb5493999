package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.http.Site;
import dev.terse.link.History;
import dev.terse.link.Link;
import dev.terse.link.LinkEditor;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/links/{code}")
class LinkPage {
  private final Links links;
  private final LinkViews views;
  private final LinkEditor editor;
  private final History history;

  LinkPage(Links links, LinkViews views, LinkEditor editor, History history) {
    this.links = links;
    this.views = views;
    this.editor = editor;
    this.history = history;
  }

  @GetMapping
  ModelAndView show(
      Caller caller,
      Form form,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @RequestParam @Nullable Long cursor) {
    Link link = links.get(caller, domain, code);
    LinkView view = views.of(link, caller);
    if (!form.failed()) {
      LinkFields.fill(form, view);
    }
    return new ModelAndView(
        "app/link",
        Map.of(
            "link",
            view,
            "editable",
            LinkFields.EDITABLE,
            "history",
            history.of(link, caller, cursor),
            "onLocalhost",
            Site.isLoopback(view.domain())));
  }

  @PostMapping
  ModelAndView save(
      Caller caller,
      Frame frame,
      Form form,
      @PathVariable String code,
      @RequestParam String domain) {
    return form.submit(
        () -> {
          editor.edit(caller, domain, code, LinkFields.toPatch(form));
          return Frame.goTo(frame.link(code, domain, ""), "save");
        },
        () -> show(caller, form, code, domain, null));
  }

  @PostMapping("/delete")
  ModelAndView delete(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.setDeleted(caller, domain, code, true);
    return Frame.goTo(frame.link(code, domain, ""), "delete");
  }

  @PostMapping("/restore")
  ModelAndView restore(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.setDeleted(caller, domain, code, false);
    return Frame.goTo(frame.link(code, domain, ""), "restore");
  }

  @PostMapping("/erase")
  ModelAndView erase(
      Caller caller, Frame frame, @PathVariable String code, @RequestParam String domain) {
    editor.erase(caller, domain, code);
    return Frame.goTo(frame.at("links"), "erase");
  }
}
