package dev.terse.web;

import dev.terse.access.SignIns;
import dev.terse.access.oidc.SingleSignOn;
import dev.terse.destination.DotSegments;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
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
          return goOn(frame, form.value("next"));
        },
        this::show);
  }

  @GetMapping("/sign-in/oidc")
  ModelAndView toProvider(Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.submit(
        () ->
            Frame.goTo(
                singleSignOn.start(
                    form.value("next"), form.touches("otherAccount"), request, response),
                null),
        this::show);
  }

  @GetMapping("/sign-in/oidc/callback")
  ModelAndView fromProvider(
      Frame frame, Form form, HttpServletRequest request, HttpServletResponse response) {
    return form.submit(
        () -> {
          singleSignOn.finish(next -> form.set("next", next), request, response);
          return goOn(frame, form.value("next"));
        },
        this::show);
  }

  @PostMapping("/sign-out")
  ModelAndView signOut(Frame frame, HttpServletRequest request, HttpServletResponse response) {
    signIns.end(request, response);
    return Frame.goTo(frame.at("sign-in"), null);
  }

  /** Only a page of this app is accepted, or a sign-in could send people anywhere. */
  private static ModelAndView goOn(Frame frame, String next) {
    boolean own =
        next.matches("/app/[a-z?][!-~]{0,8000}") && !DotSegments.mayBeIn(next.split("[?#]", 2)[0]);
    return Frame.goTo(frame.at(own ? next.substring("/app/".length()) : ""), null);
  }
}
