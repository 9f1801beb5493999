package dev.terse.web;

import dev.terse.access.SignIns;
import dev.terse.access.oidc.SingleSignOn;
import dev.terse.web.page.Address;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app")
record SignInPage(SignIns signIns, SingleSignOn singleSignOn) {

  @GetMapping("/sign-in")
  ModelAndView show() {
    return new ModelAndView("app/sign-in").addObject("singleSignOn", singleSignOn.startUrl());
  }

  @PostMapping("/sign-in")
  ModelAndView signIn(
      Frame frame, Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.submit(
        () -> {
          signIns.begin(form.value("key"), request, response);
          return Frame.goTo(frame.own(form.value("next")), null);
        },
        this::show);
  }

  @GetMapping("/sign-in/oidc")
  ModelAndView toProvider(Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.submit(
        () ->
            Frame.goTo(
                Address.of(
                    singleSignOn.start(
                        form.value("next"), form.touches("otherAccount"), request, response)),
                null),
        this::show);
  }

  @GetMapping("/sign-in/oidc/callback")
  ModelAndView fromProvider(
      Frame frame, Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.submit(
        () -> {
          singleSignOn.finish(next -> form.set("next", next), request, response);
          return Frame.goTo(frame.own(form.value("next")), null);
        },
        this::show);
  }

  /**
   * A form whose login had ended is sent on to here. The page holds its fields while the person
   * signs in, and then sends them to the form's own address.
   */
  @PostMapping("/sign-in/again")
  ModelAndView keepForm(Frame frame, Form form, HttpServletRequest request) {
    Address kept = frame.own(form.value("keptFor"));
    for (Map.Entry<String, String[]> field : request.getParameterMap().entrySet()) {
      kept = kept.with(field.getKey(), List.of(field.getValue()));
    }
    return new ModelAndView(
        "app/sign-in-again",
        Map.of("kept", kept.without("keptFor", "_csrf")),
        HttpStatus.FORBIDDEN);
  }

  @PostMapping("/sign-out")
  ModelAndView signOut(Frame frame, HttpServletRequest request, HttpServletResponse response) {
    signIns.end(request, response);
    return Frame.goTo(frame.at("sign-in"), null);
  }
}
