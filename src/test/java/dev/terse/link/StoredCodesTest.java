package dev.terse.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.terse.link.upgrade.CellCheck;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.testing.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;

class StoredCodesTest {
  private static final JdbcTemplate sql = Database.withoutTables().sql;

  /** An empty verdict means that the cell starts. */
  @ParameterizedTest
  @CsvSource({
    "'', 'b_,c_', a b bz b-x 日本, ",
    "'', 'b_,c_', a C_x z, TERSE_CELLS would give the stored code C_x",
    "'', b_, b_, TERSE_CELLS would give the stored code b_",
    "'', a, api APP, ",
    "'', a, API api app apple, TERSE_CELLS would give the stored code apple",
    "bc, bc, bc BCx bC日本 Bc🎉, ",
    "bc, bc, Ax bcx, TERSE_CODE_PREFIX would give the stored code Ax",
    "bc, bc, BCx Zx bcx, TERSE_CODE_PREFIX would give the stored code Zx",
    "bc, '', bcx 日本, TERSE_CODE_PREFIX would give the stored code 日本"
  })
  void aCellRefusesToStartOnAnothersCode(String own, String cells, String stored, String verdict) {
    store(stored);
    if (verdict == null) {
      assertThat(start(own, cells)).isEqualTo(own);
    } else {
      assertThatThrownBy(() -> start(own, cells))
          .isInstanceOf(WrongSetting.class)
          .hasMessageStartingWith(verdict);
    }
  }

  @Test
  void aNodeThatLacksItsCellsSettingsDoesNotStart() {
    store("b_x");
    assertThat(start("b_", "b_")).isEqualTo("b_");
    assertThatThrownBy(() -> start("", "")).hasMessageStartingWith("TERSE_CODE_PREFIX is unset");
  }

  private static void store(String codes) {
    sql.execute(
        "drop table if exists link, instance; create table link (code text collate \"C\"); create"
            + " table instance as select '' as prefix");
    sql.update("insert into link select unnest(string_to_array(?, ' '))", codes);
  }

  private static String start(String own, String cells) {
    ThisCell cell = new ThisCell(own, cells);
    new CellCheck(sql, cell);
    return cell.prefixes().own();
  }
}
