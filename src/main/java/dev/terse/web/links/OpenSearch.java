package dev.terse.web.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.destination.DotSegments;
import dev.terse.destination.Percent;
import dev.terse.host.Domains;
import dev.terse.host.StaffPath;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.Site;
import dev.terse.web.page.Address;
import dev.terse.web.page.Frame;
import java.util.regex.Pattern;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.HtmlUtils;

/**
 * Lets a browser use a staff-only domain as a search engine, so that go-links work in its address
 * bar with no DNS. Browsers fetch the description without a login, and neither route looks up a
 * link.
 */
@Controller
@RequestMapping("/app/directory/{host}")
record OpenSearch(Domains domains, Site site) {
  private static final String DESCRIPTION =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
        <ShortName>%s</ShortName>
        <Description>Go-links on %s</Description>
        <InputEncoding>UTF-8</InputEncoding>
        <Url type="text/html" method="get" template="%s%s/open?q={searchTerms}"/>
      </OpenSearchDescription>
      """;

  /** The format allows no longer name. */
  private static final int MAX_SHORT_NAME = 16;

  @GetMapping("/opensearch.xml")
  ResponseEntity<String> describe(@PathVariable String host) {
    String name = domains.forStaff(host).host();
    return ResponseEntity.ok()
        .header("Content-Type", "application/opensearchdescription+xml;charset=utf-8")
        .body(
            DESCRIPTION.formatted(
                Input.cut(name, MAX_SHORT_NAME),
                name,
                HtmlUtils.htmlEscape(site.url(), UTF_8.name()),
                StaffPath.directoryOf(name)));
  }

  /**
   * Takes what was typed after the keyword. The first space works as a slash, as in "wiki
   * holidays".
   */
  @GetMapping("/open")
  ModelAndView open(@PathVariable String host, @RequestParam(defaultValue = "") String q) {
    String path =
        q.strip()
            .replaceFirst("(?i)^(" + Pattern.quote(host) + ")?/+", "")
            .replaceFirst("^([^/?#\\s]+)\\s+", "$1/");
    // A percent sign that starts no escape is meant as itself.
    String escaped =
        Percent.FRAGMENT.encode(path.replaceAll("%(?!\\p{XDigit}{2})", "%25")).replace("\\", "%5C");
    if (DotSegments.mayBeIn(escaped.split("[?#]", 2)[0])) {
      throw Problem.invalid("q", "must not have . or .. as a segment");
    }
    return Frame.goTo(
        Address.of(site.path() + new StaffPath(domains.forStaff(host).host(), "/" + escaped)),
        null);
  }
}
