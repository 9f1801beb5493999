package dev.terse.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.reflect.RecordComponent;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/** Strict JSON: nothing is coerced or ignored, and each refusal names the field and the cause. */
public final class Json {
  private static final int MAX_DEPTH = 8;

  /** Enough for the largest bulk request, and a bound on the memory that its tree takes. */
  private static final int MAX_TOKENS = 100_000;

  public static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .maxNameLength(300)
                          .build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                      .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
          .changeDefaultPropertyInclusion(
              all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
          .build();

  private Json() {}

  static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (StreamConstraintsException excess) {
      throw new Problem(
          ProblemType.INVALID_REQUEST,
          "The body is nested deeper than 8 levels, or has over 100,000 parts, or an overlong name"
              + " or number.");
    } catch (JacksonException malformed) {
      String cause =
          malformed instanceof StreamReadException
              ? malformed.getOriginalMessage()
              : "text follows the value";
      TokenStreamLocation at = requireNonNullElse(malformed.getLocation(), TokenStreamLocation.NA);
      // Jackson's message goes on to quote the input, which may hold a password.
      throw new Problem(
          ProblemType.INVALID_REQUEST,
          "The body is not valid JSON at line %d, column %d: %s."
              .formatted(
                  at.getLineNr(),
                  at.getColumnNr(),
                  cause.startsWith("Duplicate") ? cause : cause.split(" ?[('`:]", 2)[0]));
    }
  }

  /** Reads an object as a record. */
  public static <T> T bind(JsonNode node, Class<T> type) {
    if (!node.isObject()) {
      throw new Problem(ProblemType.INVALID_REQUEST, "Expected a JSON object.");
    }
    // Jackson passes over a null in an unknown field of a record, so check the names here.
    RecordComponent[] fields = Fields.of(type);
    for (String name : node.propertyNames()) {
      if (Stream.of(fields).noneMatch(field -> field.getName().equals(name))) {
        throw Problem.invalid(
            name,
            "is not a known field; those are "
                + Stream.of(fields)
                    .map(RecordComponent::getName)
                    .collect(Collectors.joining(", ")));
      }
    }
    try {
      return MAPPER.treeToValue(node, type);
    } catch (JacksonException wrong) {
      String name =
          wrong.getPath().isEmpty() ? "The body" : wrong.getPath().get(0).getPropertyName();
      throw Problem.invalid(name, expectation(Fields.typeOf(type, name)));
    }
  }

  static String expectation(@Nullable Class<?> type) {
    return switch (type == null ? "" : type.getSimpleName()) {
      case "String" -> "must be text";
      case "Boolean", "boolean" -> "must be true or false";
      case "Integer", "int", "Long", "long" -> "must be a whole number, of at most 2,147,483,647";
      case "Double", "double" -> "must be a number";
      case "List" -> "must be an array of texts";
      default -> "is not valid";
    };
  }
}
