package dev.terse.web;

import dev.terse.access.EndedLogins;
import dev.terse.web.page.Frame;
import org.thymeleaf.context.ITemplateContext;
import org.thymeleaf.model.IProcessableElementTag;
import org.thymeleaf.processor.element.AbstractElementTagProcessor;
import org.thymeleaf.processor.element.IElementTagStructureHandler;
import org.thymeleaf.templatemode.TemplateMode;

/** Gives every form of every template what keeps it safe from Back and from a login that ends. */
final class FormGuard extends AbstractElementTagProcessor {
  FormGuard() {
    super(TemplateMode.HTML, null, "form", false, null, false, 0);
  }

  @Override
  protected void doProcess(
      ITemplateContext context, IProcessableElementTag form, IElementTagStructureHandler output) {
    // Otherwise, after Back or a reload, a browser puts old ticks into the new page by position.
    output.setAttribute("autocomplete", "off");
    if ("post".equals(form.getAttributeValue("method"))
        && context.getVariable("frame") instanceof Frame frame
        && frame.caller().isKnown()) {
      var field = context.getModelFactory().createModel();
      field.add(
          context
              .getModelFactory()
              .createText(
                  "<input type=\"hidden\" name=\"" + EndedLogins.MARK + "\" value=\"true\">"));
      output.insertImmediatelyAfter(field, false);
    }
  }
}
