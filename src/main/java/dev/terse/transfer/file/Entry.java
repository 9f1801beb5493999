package dev.terse.transfer.file;

import dev.terse.code.ShortCode;
import dev.terse.link.Draft;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import dev.terse.platform.store.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a row of a file asks for: a new link, or else an update of the one that has its code. */
public record Entry(long line, Draft draft, Update update) {
  private static final List<Setting<?>> FIRST_RELEASED =
      List.of(
          Setting.OWNER,
          Setting.URL,
          Setting.TITLE,
          Setting.TAGS,
          Setting.STARTS_AT,
          Setting.EXPIRES_AT,
          Setting.MAX_VISITS,
          Setting.REDIRECT_STATUS,
          Setting.FORWARD_QUERY,
          Setting.DISABLED);

  /** Whether the row says where its domain's root leads, and is no link. */
  public boolean isRoot() {
    return "".equals(draft.code());
  }

  /** A file with no destinations can only update. */
  public boolean canCreate() {
    return update.stated().contains(Setting.URL);
  }

  public @Nullable ExternalId externalId() {
    return ExternalId.of(draft.settings());
  }

  public @Nullable ShortCode code() {
    return draft.code() == null ? null : new ShortCode(draft.domainId(), draft.code());
  }

  /**
   * Identifies a row that has no code, so that importing it again makes no second link. The digest
   * is a stored format. That is why a later setting counts only where it is set.
   */
  public UUID origin() {
    LinkSettings settings = draft.settings();
    List<@Nullable Object> parts = new ArrayList<>(List.of(draft.domainId()));
    FIRST_RELEASED.forEach(setting -> parts.add(setting.of(settings)));
    // Equal rows with a password or a limit are meant for different people.
    parts.add(settings.isProtected() ? line : 0);
    for (Setting<?> setting : Setting.all()) {
      if (setting.isSetIn(settings)
          && setting != Setting.PASSWORD
          && !FIRST_RELEASED.contains(setting)) {
        parts.add(Arrays.asList(setting.name(), setting.of(settings)));
      }
    }
    return Digest.shortened(Json.MAPPER.writeValueAsString(parts));
  }
}
