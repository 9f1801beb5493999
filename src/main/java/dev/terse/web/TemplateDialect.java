package dev.terse.web;

import dev.terse.web.page.Words;
import java.util.Set;
import org.springframework.stereotype.Component;
import org.thymeleaf.context.IExpressionContext;
import org.thymeleaf.dialect.AbstractProcessorDialect;
import org.thymeleaf.dialect.IExpressionObjectDialect;
import org.thymeleaf.expression.IExpressionObjectFactory;
import org.thymeleaf.processor.IProcessor;
import org.thymeleaf.standard.StandardDialect;

/** What templates have besides Thymeleaf's own: icons, guarded forms and {@code #words}. */
@Component
final class TemplateDialect extends AbstractProcessorDialect
    implements IExpressionObjectDialect, IExpressionObjectFactory {
  TemplateDialect() {
    // It runs last, so that th:if and th:name have been applied.
    super("Terse", "t", StandardDialect.PROCESSOR_PRECEDENCE + 1);
  }

  @Override
  public Set<IProcessor> getProcessors(String prefix) {
    return Set.of(new Icons(prefix), new FormGuard());
  }

  @Override
  public IExpressionObjectFactory getExpressionObjectFactory() {
    return this;
  }

  @Override
  public Set<String> getAllExpressionObjectNames() {
    return Set.of("words");
  }

  @Override
  public Object buildObject(IExpressionContext context, String name) {
    return Words.IN_TEMPLATES;
  }

  @Override
  public boolean isCacheable(String name) {
    return true;
  }
}
