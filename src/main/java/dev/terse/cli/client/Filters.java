package dev.terse.cli.client;

import dev.terse.link.search.LinkQuery;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

/** The options that choose links. There is one for each part of a {@link LinkQuery}. */
public final class Filters {
  private final Map<String, OptionSpec> options = new LinkedHashMap<>();

  @Spec
  void addOptionsTo(CommandSpec command) {
    for (RecordComponent part : LinkQuery.class.getRecordComponents()) {
      String name = part.getName();
      Schema schema = part.getAccessor().getAnnotation(Schema.class);
      if (!schema.hidden()) {
        OptionSpec option =
            (name.equals("q")
                    ? OptionSpec.builder("-q", "--search").paramLabel("<words>")
                    : OptionSpec.builder(Action.flag(name)).paramLabel("<" + name + ">"))
                .type(part.getType() == List.class ? String[].class : part.getType())
                .description(schema.description())
                .build();
        options.put(name, option);
        command.addOption(option);
      }
    }
  }

  public ObjectNode fields() {
    ObjectNode fields = Api.fields();
    options.forEach((name, option) -> fields.setAll(Api.fields(name, option.getValue())));
    return fields;
  }

  public @Nullable String domain() {
    return fields().path("domain").asString(null);
  }

  /** The query of an address, with the filter and then these other parameters. */
  public String query(ObjectNode others) {
    return Api.query(fields().setAll(others));
  }
}
