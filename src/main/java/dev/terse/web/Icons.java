package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.core.io.ClassPathResource;
import org.thymeleaf.context.ITemplateContext;
import org.thymeleaf.model.IProcessableElementTag;
import org.thymeleaf.processor.element.AbstractElementTagProcessor;
import org.thymeleaf.processor.element.IElementTagStructureHandler;
import org.thymeleaf.templatemode.TemplateMode;

/**
 * Replaces {@code <t:icon name="copy"/>} in a template with that icon of Lucide's. The build
 * packages only the icons that pom.xml lists.
 */
final class Icons extends AbstractElementTagProcessor {
  private final Map<String, String> drawn = new ConcurrentHashMap<>();

  Icons(String prefix) {
    super(TemplateMode.HTML, prefix, "icon", true, null, false, 0);
  }

  @Override
  protected void doProcess(
      ITemplateContext context, IProcessableElementTag icon, IElementTagStructureHandler output) {
    output.replaceWith(drawn.computeIfAbsent(icon.getAttributeValue("name"), Icons::read), false);
  }

  /** The style sheet has the attributes that all icons share. */
  private static String read(String name) {
    try {
      return new ClassPathResource("icons/" + name + ".svg")
          .getContentAsString(UTF_8)
          .replaceFirst(
              "(?s).*?<svg.*?>", "<svg class=\"icon\" viewBox=\"0 0 24 24\" aria-hidden=\"true\">")
          .replaceAll("\n *", "");
    } catch (IOException missing) {
      throw new UncheckedIOException(missing);
    }
  }
}
