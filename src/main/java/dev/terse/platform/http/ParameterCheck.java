package dev.terse.platform.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses unknown query parameters on the routes that are marked with {@link KnownParameters}. */
final class ParameterCheck implements HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (handler instanceof HandlerMethod method
        && method.hasMethodAnnotation(KnownParameters.class)) {
      List<String> known = namesOf(method.getMethod());
      for (String name : QueryString.of(request).keySet()) {
        if (!known.contains(name)) {
          String others =
              known.isEmpty() ? "this route has none" : "those are " + String.join(", ", known);
          throw Problem.invalid(name, "is not a known parameter; " + others);
        }
      }
    }
    return true;
  }

  private static List<String> namesOf(Method method) {
    Set<String> names =
        new LinkedHashSet<>(List.of(method.getAnnotation(KnownParameters.class).value()));
    for (Parameter parameter : method.getParameters()) {
      if (parameter.isAnnotationPresent(ParameterObject.class)) {
        names.addAll(Json.typesOf(parameter.getType()).keySet());
      } else if (parameter.isAnnotationPresent(RequestParam.class)) {
        names.add(parameter.getName());
      }
    }
    return List.copyOf(names);
  }
}
