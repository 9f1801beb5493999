package dev.terse.web;

import dev.terse.access.Keys;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/admin/keys")
class KeysPage {
  private final Keys keys;

  KeysPage(Keys keys) {
    this.keys = keys;
  }

  @GetMapping
  ModelAndView show() {
    return new ModelAndView("app/keys", "keys", keys.all());
  }

  @PostMapping
  ModelAndView create(Form form) {
    return form.submit(
        () -> {
          Keys.IssuedKey issued =
              keys.issue(
                  new Keys.NewKey(
                      form.optional("name"),
                      form.value("role"),
                      form.optional("owner"),
                      form.time("expiresAt"),
                      null));
          form.clear();
          return show().addObject("issued", issued);
        },
        this::show);
  }

  @PostMapping("/revoke")
  ModelAndView revoke(Frame frame, Form form, @RequestParam UUID id) {
    return form.submit(
        () -> {
          keys.revoke(id);
          return Frame.goTo(frame.at("admin/keys"), "revoke");
        },
        this::show);
  }
}
