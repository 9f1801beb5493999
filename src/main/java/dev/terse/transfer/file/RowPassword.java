package dev.terse.transfer.file;

import dev.terse.link.settings.Passwords;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Layout;
import org.jspecify.annotations.Nullable;

/**
 * What a row says about a link's password.
 *
 * @param typed the password, if the row has it in plain text
 * @param hash what to store, if the row has no plain text to hash
 */
public record RowPassword(Kind kind, @Nullable String typed, @Nullable String hash) {
  /**
   * No password is known to give this hash. So enabling a link whose password was lost does not
   * make it public.
   */
  static final String UNKNOWN = "$2a$10$" + ".".repeat(53);

  public static final RowPassword UNSTATED = new RowPassword(Kind.UNSTATED, null, null);

  enum Kind {
    UNSTATED,
    NONE,
    GIVEN,
    /** The link had one, which the file does not hold. */
    LOST
  }

  static RowPassword of(Cells cells, boolean update) {
    boolean isFlag = cells.layout().has(Layout.Trait.PASSWORD_IS_A_FLAG);
    String cell = cells.row().get(Column.PASSWORD);
    // An admin's export has the hash, which must not hide an edit of the other two columns.
    boolean edited =
        update
            && !isFlag
            && (cell != null || Boolean.FALSE.equals(cells.flag(Column.HAS_PASSWORD)));
    String hash = edited ? null : cells.row().get(Column.PASSWORD_HASH);
    if (hash != null || (cell != null && cell.matches("\\$2[aby]\\$.{56}"))) {
      return new RowPassword(Kind.GIVEN, null, hash == null ? cell : hash);
    } else if (cell == null || isFlag) {
      return marked(cells.flag(isFlag ? Column.PASSWORD : Column.HAS_PASSWORD));
    } else if (Cells.isFlag(cell)) {
      throw Problem.invalid(
          "password",
          "could be a password or a yes or no; call the column Has password if it is the second");
    }
    return new RowPassword(Kind.GIVEN, cell, null);
  }

  private static RowPassword marked(@Nullable Boolean has) {
    return has == null
        ? UNSTATED
        : new RowPassword(has ? Kind.LOST : Kind.NONE, null, has ? UNKNOWN : null);
  }

  boolean isLost() {
    return kind == Kind.LOST;
  }

  /**
   * Whether a link with this hash has the password that the row asks for. It may be slow, so no
   * link should be locked meanwhile.
   */
  public boolean agreesWith(@Nullable String stored) {
    return switch (kind) {
      case UNSTATED -> true;
      case NONE -> stored == null;
      case LOST -> stored != null;
      case GIVEN ->
          stored != null
              && (typed == null ? stored.equals(hash) : Passwords.matches(typed, stored));
    };
  }
}
