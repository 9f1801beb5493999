package dev.terse.click;

import org.springframework.jdbc.core.JdbcTemplate;

/** Lets one transaction at a time, on any node, change the roll-ups. So none can deadlock. */
final class RollUpLock {
  private static final String KEY = "('click_quarter'::regclass::oid::bigint)";

  private RollUpLock() {}

  static boolean tryTake(JdbcTemplate sql) {
    return Boolean.TRUE.equals(
        sql.queryForObject("select pg_try_advisory_xact_lock" + KEY, Boolean.class));
  }

  static void take(JdbcTemplate sql) {
    sql.execute("select pg_advisory_xact_lock" + KEY);
  }
}
