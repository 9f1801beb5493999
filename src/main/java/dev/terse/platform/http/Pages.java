package dev.terse.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;
import org.thymeleaf.ITemplateEngine;
import org.thymeleaf.context.Context;

/** Renders the pages that visitors see, which run no script and are never stored. */
@Component
public record Pages(ITemplateEngine templates, Site site) {

  /** Returns the page, and passes its headers to {@code header}. */
  public byte[] render(
      String template, Map<String, Object> model, BiConsumer<String, String> header) {
    headers(header);
    return render(template, model);
  }

  static void headers(BiConsumer<String, String> header) {
    header.accept("Content-Type", "text/html;charset=utf-8");
    header.accept("Cache-Control", "no-store");
    header.accept("X-Content-Type-Options", "nosniff");
    header.accept("X-Robots-Tag", "noindex");
    // No form-action: Chromium would apply it to the redirect that answers the form.
    header.accept(
        "Content-Security-Policy",
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors"
            + " 'none'");
  }

  byte[] render(String template, Map<String, Object> model) {
    Context context = new Context(Locale.ENGLISH, model);
    context.setVariable("root", site.path());
    return templates.process(template, context).getBytes(UTF_8);
  }
}
