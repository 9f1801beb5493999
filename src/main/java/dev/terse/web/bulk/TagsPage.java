package dev.terse.web.bulk;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.link.bulk.Edits;
import dev.terse.link.bulk.Followers;
import dev.terse.link.search.Tags;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/tags")
record TagsPage(Tags tags, Edits edits, Followers followers) {
  private static final int LISTED = 200;

  /** With {@code tag}, it opens the form for that one. */
  @GetMapping
  ModelAndView show(Caller caller, Form form) {
    List<Tags.Count> all = tags.all(caller);
    String chosen = form.value("tag");
    boolean listed = all.stream().anyMatch(tag -> tag.name().equals(chosen));
    if (!chosen.isEmpty()) {
      form.named("rename").set("open", "rename");
    }
    String wanted = ShortCode.fold(Tags.withoutHash(form.value("q").strip()));
    List<Tags.Count> found =
        all.stream().filter(tag -> ShortCode.fold(tag.name()).contains(wanted)).toList();
    return new ModelAndView("app/tags", "tags", found.stream().limit(LISTED).toList())
        .addObject("total", all.size())
        .addObject("more", found.size() > LISTED)
        .addObject("users", listed ? followers.usersOf(chosen) : "");
  }

  @PostMapping
  ModelAndView change(Caller caller, Frame frame, Form form) {
    return form.submit(
        () -> {
          String name = form.optional("remove") == null ? newName(caller, form) : null;
          return EditPages.goTo(edits, frame, edits.replaceTag(caller, form.value("tag"), name));
        },
        () -> show(caller, form));
  }

  /** Letter case stays as it was typed, since changing it may be the purpose of a rename. */
  private String newName(Caller caller, Form form) {
    String typed = Setting.tag("name", Input.required("name", form.optional("name")));
    return tags.exists(caller, typed) ? typed : Tags.withoutHash(typed);
  }
}
