package dev.terse.web;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.webhook.Webhooks;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin/webhooks")
record WebhooksPage(Webhooks webhooks, ShownOnce secrets) {
  /** With {@code id}, the page has that webhook's form and its deliveries. */
  @GetMapping
  ModelAndView show(
      Form form,
      @RequestParam @Nullable UUID id,
      HttpServletRequest request,
      HttpServletResponse response) {
    ModelAndView page = page(id);
    if (page.getModel().get("chosen") instanceof Webhooks.View chosen) {
      form.set("url", chosen.url());
      form.set("tag", chosen.tag());
      chosen.events().forEach(type -> form.set(type, true));
    } else {
      form.set(Webhooks.EVENTS.get(0), true);
    }
    return page.addObject("secret", secrets.take("webhook", request, response));
  }

  @PostMapping
  ModelAndView create(Caller caller, Frame frame, Form form, HttpServletResponse response) {
    return form.submit(
        () -> {
          Webhooks.View made =
              webhooks.create(caller, form.optional("url"), events(form), form.optional("tag"));
          secrets.put("webhook", requireNonNull(made.secret()), response);
          return Frame.goTo(frame.at("admin/webhooks"), null);
        },
        () -> page(null));
  }

  @PostMapping("/change")
  ModelAndView change(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    String tag = form.optional("tag");
    Webhooks.Patch patch = new Webhooks.Patch(form.value("url"), events(form), tag, null);
    return form.submit(
        () -> {
          webhooks.change(caller, id, patch, tag == null);
          return goTo(frame, id, "save");
        },
        () -> page(id));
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
  ModelAndView sendTrial(Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          webhooks.sendTrial(id);
          return goTo(frame, id, "trial");
        },
        () -> page(null));
  }

  @PostMapping("/remove")
  ModelAndView remove(Caller caller, Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          webhooks.remove(caller, id);
          return Frame.goTo(frame.at("admin/webhooks"), "remove");
        },
        () -> page(null));
  }

  private static List<String> events(Form form) {
    return Webhooks.EVENTS.stream().filter(type -> Boolean.TRUE.equals(form.flag(type))).toList();
  }

  private static ModelAndView goTo(Frame frame, UUID id, String done) {
    return Frame.goTo(frame.at("admin/webhooks?id=" + id), done);
  }

  private ModelAndView page(@Nullable UUID id) {
    List<Webhooks.View> all = webhooks.all();
    ModelAndView page =
        new ModelAndView("app/webhooks", "webhooks", all).addObject("types", Webhooks.EVENTS);
    all.stream()
        .filter(webhook -> webhook.id().equals(id))
        .forEach(
            webhook ->
                page.addObject("chosen", webhook)
                    .addObject("deliveries", webhooks.deliveries(webhook.id())));
    return page;
  }
}
