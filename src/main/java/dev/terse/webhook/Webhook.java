package dev.terse.webhook;

import dev.terse.link.settings.LinkSettings;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A receiver, and the events that it wants. */
record Webhook(UUID id, String url, List<String> events, @Nullable String tag, String secret) {
  static final String CREATED = "link.created";
  static final String UPDATED = "link.updated";
  static final String DELETED = "link.deleted";
  static final String CLICKED = "link.clicked";

  /** Sent only when an admin asks for it, whatever the receiver wants. */
  static final String TRIAL = "webhook.test";

  boolean covers(LinkSettings link) {
    return tag == null || link.tags().contains(tag);
  }

  /** Leaves out the secret, and the URL, which may hold one too. */
  @Override
  public String toString() {
    return id.toString();
  }
}
