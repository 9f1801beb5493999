package dev.terse.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.terse.testing.Cell;
import dev.terse.testing.Relay;
import dev.terse.testing.RelayedNodeTest;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Faults too narrow for a drill to meet by chance. */
@Slow
class DatabaseFaultsTest extends RelayedNodeTest {
  @Test
  void aLinkIsStoredThoughAnotherHasItsId() {
    node.admin.shorten("{'url':'" + Cell.url() + "'}");
    // As when a crash has set the sequence back, and another node has been given this one's IDs.
    database.sql.update(
        """
        insert into link (id, code, url, created_at, domain_id, redirect_status, forward_query, disabled, deleted, owner, created_by, tags)
        select (select max(id) from link) + n, 'other' || n, 'https://other.example/', now(), 1, 302, false, false, false, 'o', 'o', '{}'
        from generate_series(1, 3) n
        """);
    node.admin.shorten("{'url':'mine.example','alias':'mine'}");
    assertThat(node.keyless.get("/mine").location()).isEqualTo("https://mine.example/");
    assertThat(node.keyless.get("/other1").location()).isEqualTo("https://other.example/");
  }

  @Test
  void aNodeCutOffInTheMiddleOfAnEditDoesNotBlockTheNext() throws SQLException {
    String path = "/api/v1/links/" + node.admin.shorten("{'url':'" + Cell.url() + "'}");
    lower("idle_in_transaction_session_timeout", "10s", "2s");
    Relay.Trap silence = relay.holdAnswerTo("update change_clock");
    var cutOff = CompletableFuture.supplyAsync(() -> node.admin.patch(path, "{'title':'lost'}"));
    silence.awaitAnswer();
    try {
      node.admin.patch(path, "{'title':'kept'}").expect(200);
      assertThat(cutOff).isNotDone();
    } finally {
      silence.release();
    }
    cutOff.join().expect(503);
    assertThat(node.admin.get(path).text("title")).isEqualTo("kept");
    node.bean(Pools.class).renew();
  }

  /**
   * Checks that every connection has a limit, and then lowers it so that the test need not wait.
   */
  private void lower(String limit, String shipped, String value) throws SQLException {
    for (Connection connection : takeEveryConnection()) {
      try (connection) {
        JdbcTemplate sql = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        assertThat(sql.queryForObject("show " + limit, String.class)).isEqualTo(shipped);
        sql.execute("set %s = '%s'".formatted(limit, value));
      }
    }
  }

  @Test
  void aLocksTimeOutIsNotCalledAnOutage() throws SQLException {
    String code = node.admin.shorten("{'url':'" + Cell.url() + "'}");
    lower("lock_timeout", "25s", "200ms");
    try (Transaction editor = new Transaction(database)) {
      editor.sql.execute("lock table link");
      List<Reply> replies =
          List.of(
              node.admin.patch("/api/v1/links/" + code, "{'title':'t'}"),
              node.admin.post("/shorten", "{'url':'locked.example'}"),
              node.admin.get("/api/v1/links"),
              node.keyless.get("/" + code));
      assertThat(replies)
          .allSatisfy(
              reply ->
                  assertThat(reply.expect(503).text("detail"))
                      .startsWith("Another change has locked"));
    } finally {
      node.bean(Pools.class).renew();
    }
  }

  private List<Connection> takeEveryConnection() throws SQLException {
    HikariDataSource pool = node.bean(HikariDataSource.class);
    List<Connection> taken = new ArrayList<>();
    while (taken.size() < pool.getMaximumPoolSize()) {
      taken.add(pool.getConnection());
    }
    return taken;
  }

  @Test
  void visitsClicksAndNewsGoOnWhileTheApiHasEveryConnection() throws SQLException {
    String code = node.admin.shorten("{'url':'" + Cell.url() + "'}");
    List<Connection> taken = takeEveryConnection();
    try {
      assertThat(node.admin.post("/shorten", "{'url':'waits.example'}").expect(503).text("detail"))
          .contains("connections to the database are in use");
      node.keyless.get("/" + code).expect(302);
      await().until(() -> node.admin.metric("terse_clicks_pending") == 0);
      // As another node would.
      database.sql.execute(
          """
          insert into blocked_host values ('example.com');
          update change_clock set position = position + 1;
          insert into change select position, 'BLOCKS', '' from change_clock
          """);
      Cell.withinTwoSeconds(() -> node.keyless.get("/" + code).expect(410));
    } finally {
      for (Connection connection : taken) {
        connection.close();
      }
      node.admin.delete("/api/v1/blocked-hosts/example.com");
    }
  }

  @Test
  void aVisitRefusedWhileTheLinkIsLockedIsNotSpent() throws SQLException {
    String code = node.admin.shorten("{'url':'a.example','maxVisits':1}");
    try (Transaction editor = new Transaction(database)) {
      editor.sql.execute("select from link where code = '" + code + "' for update");
      node.browser.get("/" + code).expect(503);
    }
    String spending =
        "select count(*) from pg_stat_activity where state = 'active' and query like 'update link"
            + " set visits%'";
    await().until(() -> database.number(spending) == 0);
    assertThat(database.number("select visits from link where code = ?", code)).isZero();
    node.browser.get("/" + code).expect(302);
  }

  @Test
  void aReadOnlyDatabaseShowsInHealthWhileRedirectsGoOnAndNoClickIsLost() {
    String code = node.admin.shorten("{'url':'" + Cell.url() + "'}");
    String name = database.sql.queryForObject("select current_database()", String.class);
    database.sql.execute("alter database " + name + " set default_transaction_read_only = on");
    try {
      cutConnections();
      node.awaitHealth("writes", "DOWN");
      node.keyless.get("/actuator/health/db").expect(503);
      node.keyless.get("/actuator/health/readiness").expect(200);
      assertThat(node.admin.metric("terse_dependency_up", "postgresql-writes")).isZero();
      assertThat(node.admin.post("/shorten", "{'url':'b.example'}").expect(503).text("detail"))
          .contains("read-only");
      node.browser.get("/" + code).expect(302);
    } finally {
      // The sessions that are open stay read-only.
      database.sql.execute(
          "begin read write; alter database "
              + name
              + " reset default_transaction_read_only; commit");
    }
    node.awaitHealth("writes", "UP");
    await()
        .atMost(Duration.ofSeconds(20))
        .until(
            () ->
                "1".equals(node.admin.get("/api/v1/links/" + code).text("clicks"))
                    && node.admin.post("/shorten", "{'url':'b.example'}").status() < 300
                    && node.keyless.get("/actuator/health").status() == 200);
  }

  @Test
  void readsOutliveTheCuttingOfEveryConnection() {
    String code = node.admin.shorten("{'url':'" + Cell.url() + "'}");
    for (int round = 0; round < 6; round++) {
      // Both pools then hold a connection that was used a moment ago, which they do not check.
      List<Runnable> reads =
          List.of(
              () -> node.keyless.get("/" + Cell.word()).expect(404),
              () -> node.admin.get("/api/v1/links/" + code).expect(200),
              () -> node.admin.get("/api/v1/links").expect(200));
      reads.forEach(Runnable::run);
      cutConnections();
      reads.get(round % 3).run();
      node.keyless.get("/actuator/health/db").expect(200);
      // The health check tries again only once, so it must be back before the next cut.
      long position =
          database.number("update change_clock set position = position + 1 returning position");
      await().until(() -> node.bean(ChangeLog.class).position() == position);
    }
  }

  private void cutConnections() {
    database.sql.execute(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database()"
            + " and pid <> pg_backend_pid()");
  }
}
