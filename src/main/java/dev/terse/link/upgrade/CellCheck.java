package dev.terse.link.upgrade;

import static java.util.Objects.requireNonNull;

import dev.terse.code.Prefixes;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.configuration.WrongSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Stops the start if the settings would give a stored code to another cell. */
@Component
public final class CellCheck {
  private static final String AFTER_ALL = Character.toString(Character.MAX_CODE_POINT);

  /**
   * One more than the 16 spellings of "api" and "app", which belong to the home cell in any range.
   */
  private static final int CODES_CHECKED = 17;

  public CellCheck(JdbcTemplate sql, ThisCell cell) {
    checkStoredCodes(sql, cell.prefixes());
    String own = cell.prefixes().own();
    String remember =
        """
        update instance set prefix = ? where prefix = '' or ? <> '' or not exists (select from link)
        """;
    WrongSetting.unless(
        sql.update(remember, own, own) == 1,
        "TERSE_CODE_PREFIX",
        "is unset, but this database belongs to a cell with a prefix");
  }

  /**
   * Each range of foreign codes costs one look-up in the primary key, however many links there are.
   */
  private static void checkStoredCodes(JdbcTemplate sql, Prefixes prefixes) {
    boolean home = prefixes.own().isEmpty();
    List<String> bounds =
        (home ? prefixes.all() : List.of(prefixes.own()))
            .stream()
                .flatMap(prefix -> Prefixes.spellings(prefix).stream())
                .flatMap(start -> Stream.of(start, start + AFTER_ALL))
                .collect(Collectors.toCollection(ArrayList::new));
    if (!home) {
      // For a cell with a prefix, the foreign codes lie between its own ranges.
      bounds.add(0, "");
      bounds.add(AFTER_ALL);
    }
    String query = "select distinct code from link where code >= ? and code < ? order by 1 limit ?";
    for (int i = 0; i < bounds.size(); i += 2) {
      for (String code :
          sql.queryForList(query, String.class, bounds.get(i), bounds.get(i + 1), CODES_CHECKED)) {
        WrongSetting.unless(
            prefixes.owns(requireNonNull(code)),
            home ? "TERSE_CELLS" : "TERSE_CODE_PREFIX",
            "would give the stored code " + code + " to another cell");
      }
    }
  }
}
