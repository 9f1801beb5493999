package dev.terse.link.search;

import dev.terse.link.LinkEvent;
import dev.terse.platform.store.DatabaseHealth;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Merges new entries into the search index, in the background. PostgreSQL collects them in the
 * index's pending list. Left alone, it merges a full list inside somebody's insert, which holds up
 * every creation for a few tenths of a second. A search reads the list too, so it finds a new link
 * at once.
 */
@Component
final class SearchMerge {
  private final JdbcTemplate sql;
  private final TransactionTemplate transaction;
  private final DatabaseHealth database;
  private final AtomicBoolean written = new AtomicBoolean();

  SearchMerge(JdbcTemplate sql, TransactionTemplate transaction, DatabaseHealth database) {
    this.sql = sql;
    this.transaction = transaction;
    this.database = database;
  }

  @EventListener({LinkEvent.Created.class, LinkEvent.Changed.class})
  void noteWrite() {
    written.set(true);
  }

  @Scheduled(fixedDelay = 1000)
  void merge() {
    if (written.getAndSet(false)) {
      database.whileUp(() -> transaction.executeWithoutResult(status -> mergePending()));
    }
  }

  private void mergePending() {
    // A merge also takes the entries that arrive meanwhile, so under a flood it might never end.
    // One that is cancelled keeps what it has done.
    sql.execute("set local statement_timeout = '10s'");
    sql.execute("select gin_clean_pending_list('link_search')");
  }
}
