package dev.terse.access;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.Times;
import java.time.Clock;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The owner names under which a person or a key can edit links today. */
@Component
public record Owners(JdbcClient sql, Clock clock) {
  private static final String HOLDERS =
      """
      select owner, name, email, role, 1 as rank from person where not disabled
      union all
      select owner, name, null, role, 2 from api_key where person_id is null and coalesce(expires_at > :now, true)
      """;

  /** An owner name, and the name of a person or a key that has it. */
  public record Owner(String owner, String name) {}

  /** In alphabetical order. */
  public List<Owner> first(int limit) {
    return where("true", "", limit);
  }

  /**
   * Returns the owner name that was typed, or that of the one person or key with this name or
   * address.
   */
  public String meantBy(String field, String typed) {
    String text = Input.line(field, typed, 254).strip();
    List<Owner> found = where("owner = :text", text, 1);
    if (found.isEmpty()) {
      found = where("lower(:text) in (lower(owner), lower(name), lower(email))", text, 2);
    }
    if (found.size() != 1) {
      throw Problem.invalid(
          field, "must be one person or key that can edit links. Choose one from the list");
    }
    return found.get(0).owner();
  }

  private List<Owner> where(String condition, String text, int limit) {
    return sql.sql(
            """
            select * from (
              select distinct on (owner) owner, name from (%s) holders
              where role not in ('VIEWER', 'CREATOR') and %s order by owner, rank, name) owners
            order by lower(name), owner limit %s
            """
                .formatted(HOLDERS, condition, limit))
        .param("now", Times.toSql(clock.instant()))
        .param("text", text)
        .query((row, n) -> new Owner(row.getString(1), row.getString(2)))
        .list();
  }
}
