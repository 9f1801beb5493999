package dev.terse.host;

import dev.terse.access.People;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Keeps a new person from getting an owner name that a domain lists, which they could otherwise do
 * by typing it as their name at the provider. An address can be listed before its person's first
 * sign-in, because only a verified address becomes an owner name.
 */
@Component
record ListedOwners(JdbcTemplate sql) implements People.OwnerUsage {
  @Override
  public boolean isUsedBy(String owner) {
    return !owner.matches("\\S+@\\S+")
        && !sql.queryForList("select from domain where ? = any (owners) limit 1", owner).isEmpty();
  }
}
