package dev.terse.transfer.file;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.host.Domain;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Json;
import dev.terse.platform.store.Digest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * What a row of a file asks for: a new link, or else an update of the one that has its code.
 *
 * @param aliasOf the code that the row leads to, if its own code is to be added to that link
 * @param digest works out the {@link #origin} when it is first needed
 * @param former the row as earlier releases read it, if they read fewer of its columns
 */
public record Entry(
    long line,
    Draft draft,
    Update update,
    @Nullable ShortCode aliasOf,
    Supplier<UUID> digest,
    @Nullable Entry former) {
  /** The codes of the rows that are settings of their domain. No link can have either. */
  static final String ROOT = "";

  static final String UNKNOWN_CODES = "/*";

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

  /** Takes the expiry with a date alone read as its midnight. */
  public static Entry ofLink(
      long line,
      Draft draft,
      Update update,
      @Nullable Instant expiryAsWritten,
      @Nullable Entry former) {
    return new Entry(
        line,
        draft,
        update,
        null,
        SingletonSupplier.of(() -> digest(line, draft, expiryAsWritten)),
        former);
  }

  /** The same row, whose code is to be added to the link that has another. */
  Entry asAliasOf(ShortCode target) {
    return new Entry(line, draft, update, target, digest, null);
  }

  /** Whether the row says where its domain's root or its unknown codes lead, and is no link. */
  public boolean isFallback() {
    return isFallback(draft.code());
  }

  static boolean isFallback(@Nullable String code) {
    return ROOT.equals(code) || UNKNOWN_CODES.equals(code);
  }

  /** The name of the domain's setting that such a row gives. */
  public String fallbackName() {
    return ROOT.equals(draft.code()) ? "rootUrl" : "notFoundUrl";
  }

  public @Nullable String fallbackOf(Domain domain) {
    return ROOT.equals(draft.code()) ? domain.rootUrl() : domain.notFoundUrl();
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

  /** The row's code as it would be stored. It must have one. */
  public Code firstCode() {
    return new Code(
        draft.domainId(), requireNonNull(draft.code()), draft.style() == Draft.Style.ANY_CASE);
  }

  /** Identifies a row that has no code, so that importing it again makes no second link. */
  public UUID origin() {
    return digest.get();
  }

  /**
   * This is a stored format. That is why a later setting counts only where it is set, and why the
   * expiry counts as it was written.
   */
  private static UUID digest(long line, Draft draft, @Nullable Instant expiryAsWritten) {
    LinkSettings settings = draft.settings();
    List<@Nullable Object> parts = new ArrayList<>(List.of(draft.domainId()));
    FIRST_RELEASED.forEach(
        setting ->
            parts.add(setting == Setting.EXPIRES_AT ? expiryAsWritten : setting.of(settings)));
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
