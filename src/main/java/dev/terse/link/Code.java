package dev.terse.link;

import dev.terse.code.ShortCode;
import dev.terse.link.settings.JsonColumn;
import java.util.List;
import org.hibernate.annotations.Immutable;

/** One of a link's codes, as it is stored. */
public record Code(int domainId, String text, boolean ignoreCase) {
  /** The most that one link can have, its first included. */
  public static final int MAX_CODES = 20;

  /** The column of a link's added codes. */
  @Immutable
  public static final class Column extends JsonColumn<Code> {
    public static final Column CODES = new Column();

    Column() {
      super(Code.class);
    }
  }

  public ShortCode shortCode() {
    return new ShortCode(domainId, text);
  }

  /** The entries that it has in the unique indexes. */
  public List<ShortCode.Key> keys() {
    return ignoreCase
        ? List.of(shortCode().exactKey(), shortCode().foldedKey())
        : List.of(shortCode().exactKey());
  }
}
