package dev.terse.web.admin;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.platform.http.Problem;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.ShownOnce;
import dev.terse.web.page.Suggestions;
import dev.terse.web.page.TagText;
import dev.terse.webhook.Attempt;
import dev.terse.webhook.Webhooks;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin/webhooks")
record WebhooksPage(
    Webhooks webhooks, ShownOnce secrets, TagText tagText, Suggestions suggestions) {
  /** A webhook, with its latest attempts, the newest first. */
  record Watched(Webhooks.View webhook, List<Attempt> deliveries) {
    /** Why the last attempt failed, or null if it did not. */
    public @Nullable String failure() {
      return deliveries.isEmpty() ? null : deliveries.get(0).error();
    }
  }

  /** With {@code id}, it is the page of that webhook. */
  @GetMapping
  ModelAndView show(
      Caller caller,
      Form form,
      @RequestParam @Nullable UUID id,
      HttpServletRequest request,
      HttpServletResponse response) {
    return page(caller, form, id).addObject("secret", secrets.take("webhook", request, response));
  }

  @PostMapping
  ModelAndView create(Caller caller, Frame frame, Form form, HttpServletResponse response) {
    return form.named("webhook")
        .submit(
            () -> {
              Webhooks.View made =
                  webhooks.create(caller, form.optional("url"), events(form), tag(caller, form));
              secrets.put("webhook", requireNonNull(made.secret()), response);
              return goTo(frame, made.id(), null);
            },
            () -> page(caller, form, null));
  }

  @PostMapping("/change")
  ModelAndView change(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    return form.named("webhook")
        .submit(
            () -> {
              String tag = form.changed("tag") ? tag(caller, form) : null;
              Webhooks.Patch patch =
                  new Webhooks.Patch(
                      form.changed("url") ? form.value("url") : null,
                      Webhooks.EVENTS.stream().anyMatch(form::changed) ? events(form) : null,
                      tag,
                      null);
              webhooks.change(caller, id, patch, form.changed("tag") && tag == null);
              return goTo(frame, id, "save");
            },
            () -> page(caller, form, id));
  }

  @PostMapping("/pause")
  ModelAndView pause(
      Caller caller, Frame frame, @RequestParam UUID id, @RequestParam boolean paused) {
    webhooks.change(caller, id, new Webhooks.Patch(null, null, null, paused), false);
    return goTo(frame, id, paused ? "pause" : "resume");
  }

  @PostMapping("/retry")
  ModelAndView retry(Frame frame, @RequestParam UUID id) {
    webhooks.retry(id);
    return goTo(frame, id, "retry");
  }

  @PostMapping("/test")
  ModelAndView sendTrial(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          webhooks.sendTrial(id);
          return goTo(frame, id, "trial");
        },
        () -> page(caller, form, null));
  }

  @PostMapping("/remove")
  ModelAndView remove(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          webhooks.remove(caller, id);
          return Frame.goTo(frame.at("admin/webhooks"), "remove");
        },
        () -> page(caller, form, null));
  }

  private static List<String> events(Form form) {
    return Webhooks.EVENTS.stream().filter(type -> Boolean.TRUE.equals(form.flag(type))).toList();
  }

  private @Nullable String tag(Caller caller, Form form) {
    List<String> tags = tagText.read(caller, form, "tag");
    if (tags.size() > 1) {
      throw Problem.invalid("tag", "must be only one");
    }
    return tags.isEmpty() ? null : tags.get(0);
  }

  private static ModelAndView goTo(Frame frame, UUID id, @Nullable String done) {
    return Frame.goTo(frame.at("admin/webhooks").with("id", id), done);
  }

  private ModelAndView page(Caller caller, Form form, @Nullable UUID id) {
    List<Webhooks.View> all = webhooks.all();
    Webhooks.View chosen =
        all.stream().filter(webhook -> webhook.id().equals(id)).findAny().orElse(null);
    form.prepare("webhook", blank -> fill(blank, chosen));
    ModelAndView page =
        chosen == null
            ? new ModelAndView("app/webhooks", "rows", all.stream().map(this::watch).toList())
            : new ModelAndView("app/webhook", "row", watch(chosen));
    return suggestions.addTags(page, caller).addObject("types", Webhooks.EVENTS);
  }

  private static void fill(Form form, Webhooks.@Nullable View webhook) {
    if (webhook == null) {
      form.set(Webhooks.EVENTS.get(0), true);
    } else {
      form.fill("url", webhook.url());
      form.fill("tag", TagText.format(Stream.ofNullable(webhook.tag()).toList()));
      webhook.events().forEach(type -> form.fill(type, true));
    }
  }

  private Watched watch(Webhooks.View webhook) {
    return new Watched(webhook, webhooks.deliveries(webhook.id()));
  }
}
