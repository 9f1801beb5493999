package dev.terse.link.upgrade;

import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.SearchText;
import dev.terse.platform.store.DatabaseHealth;
import dev.terse.platform.store.LateIndexes;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Rewrites the search text that the first release wrote, also while a node of that release is still
 * running.
 */
@Component
record SearchUpgrade(
    JdbcTemplate sql,
    TransactionTemplate transaction,
    Links links,
    LateIndexes indexes,
    DatabaseHealth database) {
  private static final long WORK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Works half of the time at most. */
  @Scheduled(fixedDelay = 1000)
  void step() {
    database.whileUp(
        () -> {
          long started = System.nanoTime();
          boolean more = indexes.areBuilt();
          while (more && System.nanoTime() - started < WORK_NANOS) {
            more = rewriteSome();
          }
        });
  }

  private boolean rewriteSome() {
    List<Long> outdated =
        sql.query(
            "select id from link where " + SearchText.OUTDATED + " order by id limit 200",
            (row, n) -> row.getLong(1));
    if (!outdated.isEmpty()) {
      transaction.executeWithoutResult(
          status -> links.lock(links.firstPage(outdated)).forEach(Link::refreshSearchText));
    }
    return !outdated.isEmpty();
  }
}
