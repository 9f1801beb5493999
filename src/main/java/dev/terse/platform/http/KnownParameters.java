package dev.terse.platform.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks a route that refuses a query parameter which it does not take, since that is probably a
 * typing mistake.
 */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.METHOD)
public @interface KnownParameters {
  /**
   * Those that the method does not take as a {@code @RequestParam} or in a
   * {@code @ParameterObject}.
   */
  String[] value() default {};
}
