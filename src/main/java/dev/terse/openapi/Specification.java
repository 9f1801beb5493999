package dev.terse.openapi;

import dev.terse.access.Caller;
import dev.terse.http.Body;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.http.Site;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.SpecVersion;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springdoc.core.customizers.GlobalOperationComponentsCustomizer;
import org.springdoc.core.utils.SpringDocAnnotationsUtils;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Adds what springdoc cannot read from the controllers: keys, {@link Body} arguments and problems.
 */
@Configuration(proxyBeanMethods = false)
class Specification implements WebMvcConfigurer {
  static {
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(Caller.class, Body.class);
  }

  @Override
  public void addViewControllers(ViewControllerRegistry registry) {
    registry.addViewController("/api/docs").setViewName("api-docs");
  }

  @Bean
  OpenAPI openApi(Site site) {
    return new OpenAPI()
        .info(
            new Info()
                .title("Terse")
                .version("1")
                .description(
                    "Shorten and manage links. Every error is an RFC 9457 problem document with a"
                        + " stable type."))
        // Relative, so that no address is ever built from a request's Host.
        .addServersItem(new Server().url(site.path().isEmpty() ? "/" : site.path()))
        .components(
            new Components()
                .addSecuritySchemes(
                    "bearer", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
                .addSecuritySchemes(
                    "header",
                    new SecurityScheme()
                        .type(SecurityScheme.Type.APIKEY)
                        .in(SecurityScheme.In.HEADER)
                        .name("X-Api-Key")))
        .addSecurityItem(new SecurityRequirement().addList("bearer"))
        .addSecurityItem(new SecurityRequirement().addList("header"));
  }

  @Bean
  GlobalOperationComponentsCustomizer bodiesAndProblems() {
    return new GlobalOperationComponentsCustomizer() {
      @Override
      public Operation customize(Operation operation, Components components, HandlerMethod method) {
        List<Integer> statuses = new ArrayList<>(List.of(400, 401, 403, 429, 503));
        for (MethodParameter parameter : method.getMethodParameters()) {
          if (parameter.getParameter().getName().equals("code")) {
            statuses.add(421);
          }
          if (parameter.getParameterType() == Body.class) {
            operation.requestBody(
                new RequestBody()
                    .required(true)
                    .content(
                        new Content()
                            .addMediaType(
                                "application/json",
                                new MediaType()
                                    .schema(
                                        schema(
                                            parameter.nested().getNestedParameterType(),
                                            components)))));
            statuses.addAll(List.of(409, 413, 415));
          }
        }
        statuses.addAll(
            method.getBeanType().getSimpleName().startsWith("Shorten")
                ? List.of(410, 421, 422)
                : List.of(404, 410));
        if (method.hasMethodAnnotation(DeleteMapping.class)) {
          statuses.add(409);
        }
        statuses.stream()
            .sorted()
            .forEach(
                status ->
                    operation
                        .getResponses()
                        .addApiResponse(status.toString(), problem(status, components)));
        return operation;
      }

      @Override
      public Operation customize(Operation operation, HandlerMethod method) {
        return operation;
      }
    };
  }

  private static ApiResponse problem(int status, Components components) {
    List<ProblemType> types =
        Stream.of(ProblemType.values()).filter(type -> type.status() == status).toList();
    ProblemType first = types.get(0);
    return new ApiResponse()
        .description(
            types.stream()
                .map(type -> type.title() + " (`" + type.uri() + "`)")
                .collect(Collectors.joining(", or ")))
        .content(
            new Content()
                .addMediaType(
                    "application/problem+json",
                    new MediaType()
                        .schema(schema(Problem.Document.class, components))
                        .example(
                            Map.of(
                                "type",
                                first.uri(),
                                "title",
                                first.title(),
                                "status",
                                status,
                                "detail",
                                "The cause, in one sentence."))));
  }

  private static Schema<?> schema(Class<?> type, Components components) {
    return SpringDocAnnotationsUtils.extractSchema(components, type, null, null, SpecVersion.V31);
  }
}
