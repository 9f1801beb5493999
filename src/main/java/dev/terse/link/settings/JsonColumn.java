package dev.terse.link.settings;

import dev.terse.platform.http.Json;
import jakarta.persistence.AttributeConverter;
import java.util.List;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectReader;

/**
 * Stores a list as JSON text, and an empty one as null, so that a plain link pays nothing for it.
 */
public abstract class JsonColumn<T> implements AttributeConverter<List<T>, String> {
  private final ObjectReader reader;

  /** The column of rules. */
  @Immutable
  public static final class Rules extends JsonColumn<Rule> {
    public static final Rules COLUMN = new Rules();

    Rules() {
      super(Rule.class);
    }
  }

  /** The column of a split's variants. */
  @Immutable
  public static final class Split extends JsonColumn<Variant> {
    public static final Split COLUMN = new Split();

    Split() {
      super(Variant.class);
    }
  }

  protected JsonColumn(Class<T> type) {
    reader = Json.MAPPER.readerForListOf(type);
  }

  @Override
  public @Nullable String convertToDatabaseColumn(@Nullable List<T> list) {
    return list == null || list.isEmpty() ? null : Json.MAPPER.writeValueAsString(list);
  }

  @Override
  public List<T> convertToEntityAttribute(@Nullable String json) {
    return json == null ? List.of() : List.copyOf(reader.<List<T>>readValue(json));
  }
}
