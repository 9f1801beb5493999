package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.platform.http.Site;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Zones;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;

/** Gives every page its {@link Frame}, and its {@link Form} as it was sent. */
@ControllerAdvice(basePackageClasses = FrameAdvice.class)
record FrameAdvice(Site site, Assets assets, Domains domains, Clock clock) {
  @ModelAttribute(name = "frame", binding = false)
  Frame frame(Caller caller, HttpServletRequest request) {
    ZoneId zone = Zones.ofBrowser(request).orElse(null);
    return new Frame(caller, site, zone, clock.instant(), request.getParameter("done"));
  }

  @ModelAttribute("assets")
  String assetsPath() {
    return site.path() + "/app/" + assets.folder();
  }

  /** The menu leads to the directory of the first of these. */
  @ModelAttribute(name = "staffDomains", binding = false)
  List<Domain> staffDomains() {
    return domains.staffOnly();
  }

  @ModelAttribute("posted")
  boolean posted(HttpServletRequest request) {
    return request.getMethod().equals("POST");
  }

  @ModelAttribute(name = "form", binding = false)
  Form form(
      @ModelAttribute(name = "frame", binding = false) Frame frame, HttpServletRequest request) {
    Form form = new Form(frame.zone());
    request.getParameterMap().forEach((name, values) -> form.set(name, values[0]));
    return form;
  }
}
