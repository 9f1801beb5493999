package dev.terse.link.upgrade;

import static java.util.Objects.requireNonNull;

import dev.terse.code.Prefixes;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.http.YourlsPath;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Stops the start if YOURLS's API is on, and a stored link has a spelling of its path. */
@Component
final class YourlsCodeCheck {
  /**
   * Reads a few short ranges of the two indexes of codes, however many links there are. An erased
   * link does not count, because it can never lead anywhere again.
   */
  private static final String CANDIDATES =
      """
      select found.code from (
        select code, coalesce(belongs_to, id) from unnest(?::text[]) start, lateral (
          select * from link where code >= start and code < start || chr(127) offset 0) in_range
        union all
        select code, coalesce(belongs_to, id) from link where folded >= ? and folded < ? || chr(127)
      ) found (code, link_id) join link on id = link_id where not erased
      """;

  YourlsCodeCheck(JdbcTemplate sql, YourlsPath path) {
    if (!path.yourlsApi()) {
      return;
    }
    String[] starts = Prefixes.spellings("yourls-").toArray(String[]::new);
    for (String code :
        sql.queryForList(CANDIDATES, String.class, starts, YourlsPath.CODE, YourlsPath.CODE)) {
      WrongSetting.unless(
          !path.reserves(requireNonNull(code)),
          "TERSE_YOURLS_API",
          "cannot be on while a link has the code " + code + ", so erase that link first");
    }
  }
}
