package dev.terse.web.links;

import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.LinkView;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.QueryString;
import dev.terse.platform.http.Site;
import dev.terse.report.QrArchive;
import dev.terse.report.QrStyle;
import dev.terse.web.page.Address;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Words;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.ModelAndView;

/** Chooses the look of the QR code of one link, or of all links that match a filter. */
@Controller
record QrDialog(
    QrPreviews previews, Links links, LinkFinder finder, LinkFilters filters, Domains domains) {
  /** The form sends {@code format} with every change, so without it the dialog has just opened. */
  @GetMapping("/app/qr/style")
  ModelAndView show(
      Frame frame,
      Form form,
      LinkQuery filter,
      QrStyle.Query chosen,
      HttpServletRequest request,
      HttpServletResponse response) {
    QrStyle.Query style = form.has("format") ? chosen : previews.usualStyle(request);
    QueryString.parametersOf(style).forEach(field -> form.set(field.getKey(), field.getValue()));
    String code = form.optional("code");
    ShortCode one = code == null ? null : links.storedCode(frame.caller(), filter.domain(), code);
    boolean hasLogo = one == null || previews.hasLogo(one);
    ModelAndView page =
        new ModelAndView("app/qr", "here", frame.at("qr/style").withAll(filter).with("code", code))
            .addObject(
                "subject",
                one == null ? Words.describe(filter) : Words.shortUrl(domains.shortUrl(one)))
            .addObject("hasLogo", hasLogo);
    return form.submit(
        () -> {
          if (one == null) {
            ofFilter(page, frame, filter, style);
          } else {
            ofLink(page, frame, one, hasLogo, style);
          }
          previews.remember(style, response);
          return page;
        },
        () -> page);
  }

  private void ofLink(
      ModelAndView page, Frame frame, ShortCode code, boolean hasLogo, QrStyle.Query style) {
    Address file =
        frame.link(code.text(), domains.byId(code.domainId()).host(), "/qr").withAll(style);
    withPicture(page, code, hasLogo, style)
        .addObject("download", hasLogo ? file : file.without("logo"))
        .addObject("fileName", code.text() + "." + QrStyle.of(style).ending());
  }

  /** The picture is that of the newest link. */
  private void ofFilter(ModelAndView page, Frame frame, LinkQuery query, QrStyle.Query style) {
    LinkFilter filter = filters.listing(frame.caller(), query);
    long count = finder.count(filter, QrArchive.MAX_LINKS + 1);
    QrArchive.checkSize(count, QrStyle.of(style));
    LinkView newest =
        finder
            .find(frame.caller(), filter, new LinkFinder.Paging(null, 1, null, null))
            .items()
            .stream()
            .findAny()
            .orElseThrow(() -> Problem.invalid("No link matches this filter."));
    ShortCode code = new ShortCode(domains.named(newest.domain()).id(), newest.code());
    boolean hasLogo = previews.hasLogo(code);
    withPicture(page, code, hasLogo, style)
        .addObject("hasLogo", domains.all().size() > 1 || hasLogo)
        .addObject("count", count)
        .addObject("download", frame.at("qr").withAll(query).withAll(style));
  }

  private ModelAndView withPicture(
      ModelAndView page, ShortCode code, boolean hasLogo, QrStyle.Query style) {
    return page.addObject("onLocalhost", Site.isLoopback(domains.byId(code.domainId()).host()))
        .addObject(
            "picture", previews.dataUrl(code, style, hasLogo && Boolean.TRUE.equals(style.logo())));
  }
}
