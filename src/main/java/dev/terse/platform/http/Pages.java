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
  /** A page that has yet to be rendered. */
  public record View(String template, Map<String, Object> model, Face face, Locale language) {}

  /** Returns the page, and passes its headers to {@code header}. */
  public byte[] render(View view, BiConsumer<String, String> header) {
    headers(view, header);
    return render(view);
  }

  static void headers(View view, BiConsumer<String, String> header) {
    header.accept("Content-Type", "text/html;charset=utf-8");
    header.accept("Content-Language", view.language().getLanguage());
    header.accept("Vary", "Accept-Language");
    header.accept("Cache-Control", "no-store");
    header.accept("X-Content-Type-Options", "nosniff");
    header.accept("X-Robots-Tag", "noindex");
    // No form-action: Chromium would apply it to the redirect that answers the form.
    header.accept(
        "Content-Security-Policy",
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors"
            + " 'none'");
  }

  byte[] render(View view) {
    Context context = new Context(view.language(), view.model());
    context.setVariable("root", site.path());
    context.setVariable("face", view.face());
    return templates.process(view.template(), context).getBytes(UTF_8);
  }
}
