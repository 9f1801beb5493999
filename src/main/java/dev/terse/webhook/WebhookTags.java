package dev.terse.webhook;

import dev.terse.access.Caller;
import dev.terse.link.bulk.TagFollower;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Keeps a webhook on its links when their tag is renamed. */
@Component
record WebhookTags(JdbcTemplate sql, Webhooks webhooks) implements TagFollower {
  @Override
  public String noun() {
    return "webhook";
  }

  @Override
  public int countUsing(String tag) {
    return find("select id from webhook where tag = ?", tag).size();
  }

  @Override
  public void follow(Caller caller, String oldTag, String newTag) {
    for (UUID id : find("select id from webhook where tag = ? order by id for update", oldTag)) {
      webhooks.change(caller, id, new Webhooks.Patch(null, null, newTag, null), false);
    }
  }

  private List<UUID> find(String query, String tag) {
    return sql.query(query, (row, n) -> row.getObject(1, UUID.class), tag);
  }
}
