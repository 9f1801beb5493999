package dev.terse.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.Digest;
import dev.terse.platform.store.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Makes and revokes keys. */
@Component
public record KeyRegistry(Keys keys, People people, Audit audit, Clock clock) {
  private static final int MAX_KEYS = 10_000;
  private static final int MAX_PERSONAL_KEYS = 20;

  /** Personal keys leave room for this many more, so that an admin can always replace a key. */
  private static final int KEPT_FOR_ADMINS = 1000;

  /** A request for a key. */
  @Schema(example = "{\"name\": \"newsletter\", \"role\": \"editor\"}")
  public record NewKey(
      @Schema(example = "newsletter", requiredMode = Schema.RequiredMode.REQUIRED)
          @Nullable String name,
      @Schema(
              example = "editor",
              requiredMode = Schema.RequiredMode.REQUIRED,
              allowableValues = {"admin", "manager", "member", "editor", "creator", "viewer"})
          @Nullable String role,
      @Schema(description = "Whose links the key makes and manages. Default: its name.")
          @Nullable String owner,
      @Schema(format = "date-time") @Nullable String expiresAt,
      @Schema(description = "The secret to use, in place of a random one.") @Nullable String key) {}

  /** A new key with its secret, which is never shown again. */
  public record IssuedKey(
      UUID id,
      String key,
      String name,
      String owner,
      Role role,
      @Nullable Instant expiresAt,
      @Nullable String hint) {}

  public IssuedKey issue(Caller caller, NewKey request) {
    if (request.owner() == null
        && people.where("p.owner = ?", Input.line("name", request.name(), 100)).isPresent()) {
      throw new Problem(
          ProblemType.CONFLICT,
          "owner",
          "must be given, because the key's name is a person's owner name");
    }
    return issue(caller, request, null);
  }

  /** Makes a key that acts for the signed-in person, and ends with their access. */
  public IssuedKey issuePersonal(
      Caller caller, @Nullable String name, String role, @Nullable String expiresAt) {
    Person person = requireNonNull(caller.person());
    if (!requireNonNull(person.role()).covers(Input.choice("role", role, Role.class))) {
      throw new Problem(ProblemType.FORBIDDEN, "role", "has rights that you do not have");
    }
    if (keys.of(person).size() >= MAX_PERSONAL_KEYS) {
      throw new Problem(
          ProblemType.CONFLICT,
          "You have " + MAX_PERSONAL_KEYS + " keys already. Revoke some first.");
    }
    return issue(caller, new NewKey(name, role, person.owner(), expiresAt, null), person.id());
  }

  private IssuedKey issue(Caller caller, NewKey request, @Nullable UUID personId) {
    String name = Input.line("name", request.name(), 100);
    String owner = Input.line("owner", requireNonNullElse(request.owner(), name), 100);
    Role role = Input.choice("role", Input.required("role", request.role()), Role.class);
    Instant expiresAt = Input.time("expiresAt", request.expiresAt());
    if (expiresAt != null && !expiresAt.isAfter(clock.instant())) {
      throw Problem.invalid("expiresAt", "is in the past");
    }
    String secret = requireNonNullElse(request.key(), keys.newSecret());
    if (!Keys.isAcceptable(secret)) {
      throw Problem.invalid("key", Keys.RULE);
    }
    int most = personId == null ? MAX_KEYS : MAX_KEYS - KEPT_FOR_ADMINS;
    if (keys.count() >= most) {
      throw new Problem(
          ProblemType.CONFLICT,
          String.format(Locale.ENGLISH, "There are %,d keys already. Revoke some first.", most));
    }
    UUID id = Keys.idOf(secret);
    // The end of a chosen secret may be a large part of what protects it.
    String hint = request.key() == null ? Keys.hintOf(secret) : null;
    String hash = (personId == null ? "" : Keys.PERSONAL) + Digest.hex(secret);
    Role released = personId == null ? role.asReleased() : Role.CREATOR;
    String insert =
        """
        insert into api_key (id, hash, name, owner, role, exact_role, expires_at, hint, person_id)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing
        """;
    Object[] values = {
      id, hash, name, owner, released.name(), role.name(), Times.toSql(expiresAt), hint, personId
    };
    String subject = label(name, id) + " as " + role.label();
    if (!audit.recordIf(
        caller, Audit.Action.KEY_CREATED, subject, () -> keys.write(insert, values))) {
      throw new Problem(ProblemType.CONFLICT, "key", "is in use already");
    }
    return new IssuedKey(id, secret, name, owner, role, expiresAt, hint);
  }

  /** An admin may revoke any key, and a person their own. */
  public void revoke(Caller caller, UUID id) {
    Keys.Key key =
        keys.where("k.id = ?", id).stream()
            .filter(
                found ->
                    caller.can(Permission.ADMIN)
                        || (caller.person() != null
                            && caller.person().id().equals(found.personId())))
            .findAny()
            .orElseThrow(() -> new Problem(ProblemType.NOT_FOUND, "There is no such key."));
    if (!keys.where("k.id = ? and k.source = 'setting'", id).isEmpty()) {
      throw new Problem(
          ProblemType.CONFLICT,
          "This key comes from TERSE_ADMIN_KEY. Change that setting to revoke it.");
    }
    audit.recordIf(
        caller,
        Audit.Action.KEY_REVOKED,
        label(key.name(), id),
        () -> keys.write("delete from api_key where id = ?", id));
  }

  private static String label(String name, UUID id) {
    return name + " (" + id + ")";
  }
}
