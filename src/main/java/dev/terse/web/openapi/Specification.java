package dev.terse.web.openapi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Download;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Body;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import dev.terse.shorten.ShortenRequest;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Layout;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.SpecVersion;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.ComposedSchema;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.DateTimeSchema;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.HeaderParameter;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springdoc.core.customizers.GlobalOpenApiCustomizer;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springdoc.core.utils.SpringDocAnnotationsUtils;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.JsonNode;

/**
 * Adds what springdoc cannot read from the controllers: keys, {@link Body} arguments and problems.
 */
@Configuration(proxyBeanMethods = false)
class Specification implements WebMvcConfigurer {
  /** The schemas of bodies and problems, which are collected from the operations. */
  private final Components found = new Components();

  private final Site site;

  static {
    SpringDocUtils.getConfig()
        .addRequestWrapperToIgnore(Caller.class, Body.class, Download.class)
        .replaceWithClass(JsonNode.class, Object.class);
  }

  Specification(Site site) {
    this.site = site;
  }

  @Override
  public void addViewControllers(ViewControllerRegistry registry) {
    registry.addRedirectViewController("/api/docs/", site.path() + "/api/docs");
    registry.addViewController("/api/docs").setViewName("api-docs");
  }

  @Bean
  OpenAPI openApi() {
    String about =
        "Shorten and manage links. Every error is an RFC 9457 problem document with a stable type.";
    SecurityScheme bearer = new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer");
    SecurityScheme header = new SecurityScheme().type(SecurityScheme.Type.APIKEY).name("X-Api-Key");
    return new OpenAPI()
        .info(new Info().title("Terse").version("1").description(about))
        // The address is relative, so that none is ever built from a request's Host.
        .addServersItem(new Server().url(site.path().isEmpty() ? "/" : site.path()))
        .schemaRequirement("bearer", bearer)
        .schemaRequirement("header", header.in(SecurityScheme.In.HEADER))
        .addSecurityItem(new SecurityRequirement().addList("bearer"))
        .addSecurityItem(new SecurityRequirement().addList("header"));
  }

  @Bean
  GlobalOperationCustomizer bodiesAndProblems() {
    return (operation, method) -> {
      boolean creates = false;
      List<Integer> statuses = new ArrayList<>(List.of(400, 401, 403, 429, 503));
      for (MethodParameter parameter : method.getMethodParameters()) {
        if (parameter.getParameter().getName().equals("code")) {
          statuses.add(421);
        }
        if (parameter.getParameterType() == Body.class) {
          Class<?> type = parameter.nested().getNestedParameterType();
          creates = type == ShortenRequest.class || type == ShortenRequest[].class;
          MediaType json = new MediaType().schema(schema(type));
          operation.requestBody(
              new RequestBody()
                  .required(true)
                  .content(new Content().addMediaType("application/json", json)));
          statuses.addAll(List.of(409, 413, 415));
        }
      }
      if (creates) {
        operation.addParametersItem(
            new HeaderParameter()
                .name("Idempotency-Key")
                .description(
                    "Makes a repeat within 24 hours give the same links. Up to 255 characters.")
                .schema(new StringSchema()));
      }
      statuses.addAll(creates ? List.of(410, 421, 422) : List.of(404, 410));
      if (method.hasMethodAnnotation(DeleteMapping.class)
          || method.hasMethodAnnotation(PostMapping.class)) {
        statuses.add(409);
      }
      for (Integer status : new TreeSet<>(statuses)) {
        operation.getResponses().addApiResponse(status.toString(), problem(status));
      }
      return operation;
    };
  }

  /**
   * Clients that were generated from the first release send one tag as text, and must still
   * compile.
   */
  @Bean
  GlobalOperationCustomizer filterAsReleased() {
    return (operation, method) -> {
      for (var parameter : requireNonNullElse(operation.getParameters(), List.<Parameter>of())) {
        if (parameter.getName().equals("tag")) {
          boolean required = Boolean.TRUE.equals(parameter.getRequired());
          parameter.setSchema(
              new StringSchema().types(required ? Set.of("string") : Set.of("string", "null")));
        } else if (parameter.getName().equals("deleted")
            && !method.getMethod().getName().equals("getStats")) {
          parameter.getSchema().setDefault(false);
        }
      }
      return operation;
    };
  }

  /** An import reads its options itself, since its body is a file. So springdoc cannot see them. */
  @Bean
  GlobalOperationCustomizer importOptions() {
    return (operation, method) ->
        method.getMethod().getName().equals("startImport")
            ? withImportOptions(operation)
            : operation;
  }

  private static Operation withImportOptions(Operation operation) {
    List<String> layouts =
        Layout.labels().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    parameter(operation, "dryRun", "Report what would happen, and store nothing.")
        .setSchema(new BooleanSchema());
    parameter(operation, "domain", "Where links go whose own domain is not registered.");
    parameter(
        operation,
        "owner",
        "Whose the links are. Only an admin or a manager can name another owner.");
    parameter(operation, "dateOrder", "dmy or mdy, for dates such as 03/04/2024.")
        .setSchema(new StringSchema()._enum(List.of("dmy", "mdy")));
    parameter(operation, "timeZone", "For times with no offset. Default: UTC.");
    parameter(
        operation, "encoding", "Such as windows-1251. Default: Unicode, or else windows-1252.");
    parameter(
            operation,
            "update",
            "Apply the file's columns to existing codes that the caller may edit.")
        .setSchema(new BooleanSchema());
    parameter(
        operation,
        "tab",
        "A workbook's sheet, by its name or its number from 1. Default: the first that holds"
            + " links.");
    parameter(operation, "layout", "Whose file it is.")
        .setSchema(new StringSchema()._enum(layouts));
    String column = "The header, or the number from 1, of this field's column. Empty reads none.";
    Column.fields().forEach(field -> parameter(operation, "column." + field, column));
    return operation;
  }

  private static Parameter parameter(Operation operation, String name, String description) {
    Parameter added =
        new QueryParameter().name(name).description(description).schema(new StringSchema());
    operation.addParametersItem(added);
    return added;
  }

  /** The settings of a link are a table and not a record, so springdoc cannot see them. */
  @Bean
  GlobalOpenApiCustomizer linkSettings() {
    return api -> {
      Setting.all().forEach(this::property);
      found.getSchemas().forEach(api::schema);
      Schema<?> request = requireNonNull(api.getComponents().getSchemas().get("ShortenRequest"));
      Setting.ofNewLinks()
          .forEach(setting -> request.addProperty(setting.name(), property(setting)));
      request.setRequired(List.of("url"));
      Schema<?> patch = requireNonNull(api.getComponents().getSchemas().get("LinkPatch"));
      patch.setTypes(Set.of("object"));
      patch.addProperty(
          "alias",
          new StringSchema().description("Renames the link. Its earlier code keeps working."));
      for (Setting<?> setting : Setting.all()) {
        Schema<?> property = property(setting);
        if (property instanceof ArraySchema
            || (setting.of(LinkSettings.ownedBy("")) == null && !setting.kind().isJson())) {
          property.addType("null");
        }
        patch.addProperty(setting.name(), property);
      }
    };
  }

  private Schema<?> property(Setting<?> setting) {
    Schema<?> schema =
        switch (setting.kind()) {
          case TEXT -> new StringSchema();
          case TEXTS -> new ArraySchema().items(new StringSchema());
          case OBJECTS -> new ArraySchema().items(schema(setting.recordType()));
          // A reference cannot have a type beside it, and so could not also allow null.
          case OBJECT ->
              new ComposedSchema()
                  .addOneOfItem(schema(setting.recordType()))
                  .addOneOfItem(new Schema<>().types(Set.of("null")));
          case TIME -> new DateTimeSchema();
          case NUMBER -> new IntegerSchema();
          case FLAG -> new BooleanSchema();
        };
    return schema.description(setting.description());
  }

  private ApiResponse problem(int status) {
    List<ProblemType> types =
        Stream.of(ProblemType.values()).filter(type -> type.status() == status).toList();
    String uri = types.get(0).uri();
    String cause = "The cause, in one sentence.";
    var example =
        Map.of("type", uri, "title", types.get(0).title(), "status", status, "detail", cause);
    MediaType document = new MediaType().schema(schema(Problem.Document.class)).example(example);
    return new ApiResponse()
        .description(
            types.stream()
                .map(type -> type.title() + " (`" + type.uri() + "`)")
                .collect(Collectors.joining(", or ")))
        .content(new Content().addMediaType("application/problem+json", document));
  }

  private Schema<?> schema(Class<?> type) {
    return SpringDocAnnotationsUtils.extractSchema(found, type, null, null, SpecVersion.V31);
  }
}
