package dev.terse.access;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.Times;
import java.time.Clock;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The owner names that people and keys have today. */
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

  /** Those who can edit links, in alphabetical order. */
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

  /**
   * Replaces each text that is a key's name, or an owner name in another letter case, with that
   * owner name. Any other text stays as it is. A person's owner name counts only if it is an
   * address, because those are verified, and people can choose any other name at their provider.
   */
  public List<String> resolve(List<String> typed) {
    return sql.sql(
            """
            with holders as (%s),
            spellings as (
              select lower(spelling) as spelling, min(owner) as owner from holders, unnest(array[owner, case when rank = 2 then name end]) spelling
              where rank = 2 or owner ~ '^\\S+@\\S+$'
              group by 1 having count(distinct owner) = 1)
            select case when text in (select owner from holders) then text else coalesce(owner, text) end
            from unnest(:typed::text[]) with ordinality typed (text, n) left join spellings on spelling = lower(text) order by n
            """
                .formatted(HOLDERS))
        .param("now", Times.toSql(clock.instant()))
        .param("typed", typed.toArray(String[]::new))
        .query((row, n) -> row.getString(1))
        .list();
  }

  /** The owner names among these that no person or key has. */
  public List<String> unheld(List<String> names) {
    return sql.sql(
            "select name from unnest(:names::text[]) name where name not in (select owner from (%s) holders) and name <> :keyless"
                .formatted(HOLDERS))
        .param("now", Times.toSql(clock.instant()))
        .param("names", names.toArray(String[]::new))
        .param("keyless", Caller.KEYLESS)
        .query((row, n) -> row.getString(1))
        .list();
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
