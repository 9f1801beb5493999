package dev.terse.cell;

import static java.util.Objects.requireNonNull;

import dev.terse.code.Prefixes;
import dev.terse.http.Problem;
import dev.terse.setting.WrongSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Refuses other cells' codes: in a request, and in the database at the start. */
@Component
@DependsOnDatabaseInitialization
public final class ThisCell {
  private static final String AFTER_ALL = Character.toString(Character.MAX_CODE_POINT);

  /** One more than the 16 spellings of "api" and "app", which are the home cell's in any range. */
  private static final int CODES_CHECKED = 17;

  private final Prefixes prefixes;

  ThisCell(
      JdbcTemplate sql,
      @Value("${terse.code.prefix:}") String own,
      @Value("${terse.cells:}") String cells) {
    Prefixes alone =
        WrongSetting.reading(
            "TERSE_CODE_PREFIX",
            () -> own.isEmpty() ? Prefixes.NONE : new Prefixes(own, List.of(own)));
    prefixes =
        cells.isBlank()
            ? alone
            : WrongSetting.reading(
                "TERSE_CELLS",
                () -> new Prefixes(own, List.of(cells.strip().split("\\s*,\\s*", -1))));
    checkStoredCodes(sql);
    WrongSetting.unless(
        sql.update(
                "update instance set prefix = ? where prefix = '' or ? <> '' or not exists (select"
                    + " from link)",
                own,
                own)
            == 1,
        "TERSE_CODE_PREFIX",
        "is unset, but this database belongs to a cell with a prefix");
  }

  public Prefixes prefixes() {
    return prefixes;
  }

  /** Throws a 421 that names the owner, unless the code is this cell's. */
  public void requireOwn(String field, String code) {
    if (!prefixes.owns(code)) {
      throw Problem.otherCell(field, prefixes.ownerOf(code));
    }
  }

  /** Each range is one look-up in the primary key, however many links there are. */
  private void checkStoredCodes(JdbcTemplate sql) {
    boolean home = prefixes.own().isEmpty();
    List<String> bounds =
        (home ? prefixes.all() : List.of(prefixes.own()))
            .stream()
                .flatMap(prefix -> Prefixes.spellings(prefix).stream())
                .flatMap(start -> Stream.of(start, start + AFTER_ALL))
                .collect(Collectors.toCollection(ArrayList::new));
    if (!home) {
      // What is foreign to a cell with a prefix lies between its own ranges.
      bounds.add(0, "");
      bounds.add(AFTER_ALL);
    }
    for (int i = 0; i < bounds.size(); i += 2) {
      for (String code :
          sql.queryForList(
              "select distinct code from link where code >= ? and code < ? order by 1 limit ?",
              String.class,
              bounds.get(i),
              bounds.get(i + 1),
              CODES_CHECKED)) {
        WrongSetting.unless(
            prefixes.owns(requireNonNull(code)),
            home ? "TERSE_CELLS" : "TERSE_CODE_PREFIX",
            "would give the stored code " + code + " to another cell");
      }
    }
  }
}
