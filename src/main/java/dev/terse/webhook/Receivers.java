package dev.terse.webhook;

import dev.terse.platform.store.ChangeLog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Keeps the webhooks in memory, so that a change to a link needs no query to learn that there are
 * none.
 */
@Component
final class Receivers {
  static final int MOST = 20;

  private volatile List<Webhook> all = List.of();

  Receivers(ChangeLog changes) {
    changes.mirror(
        ChangeLog.Topic.WEBHOOKS,
        sql ->
            all = sql.query("select id, url, events, tag, secret from webhook", Receivers::read));
  }

  List<Webhook> all() {
    return all;
  }

  List<Webhook> of(String type) {
    return all.stream().filter(webhook -> webhook.events().contains(type)).toList();
  }

  static Webhook read(ResultSet row, int rowNumber) throws SQLException {
    return new Webhook(
        row.getObject("id", UUID.class),
        row.getString("url"),
        List.of((String[]) row.getArray("events").getArray()),
        row.getString("tag"),
        row.getString("secret"));
  }
}
