package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.link.bulk.Edits;
import dev.terse.link.bulk.Followers;
import dev.terse.link.search.Tags;
import dev.terse.link.settings.Setting;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/tags")
record TagsPage(Tags tags, Edits edits, Followers followers) {
  /** With {@code tag}, it also has the form for that one. */
  @GetMapping
  ModelAndView show(Caller caller, Form form) {
    List<Tags.Count> all = tags.all(caller);
    String chosen = form.value("tag");
    boolean listed = all.stream().anyMatch(tag -> tag.name().equals(chosen));
    return new ModelAndView("app/tags", "tags", all)
        .addObject("users", listed ? followers.usersOf(chosen) : "");
  }

  @PostMapping
  ModelAndView change(Caller caller, Frame frame, Form form) {
    return form.submit(
        () -> {
          String name =
              form.optional("remove") == null ? Setting.tag("name", form.value("name")) : null;
          return EditPages.goTo(
              edits, caller, frame, edits.replaceTag(caller, form.value("tag"), name));
        },
        () -> show(caller, form));
  }
}
