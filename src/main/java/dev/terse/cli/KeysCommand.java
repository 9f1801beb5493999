package dev.terse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.EveryCell;
import dev.terse.cli.client.Failure;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "keys",
    description = "List, make and revoke keys.",
    subcommands = {KeysCommand.Listing.class, KeysCommand.Create.class, KeysCommand.Revoke.class})
final class KeysCommand {
  private static final String KEYS = "/api/v1/keys";

  @Command(
      name = "list",
      description = "List the keys: ID, role, name, owner, expiry, cell, hint and last use.")
  static final class Listing extends Action {
    @Mixin EveryCell cells = new EveryCell();

    @Override
    public Integer call() throws IOException {

      return cells.each(session(), this::list);
    }

    private void list(Api cell) throws IOException {
      for (JsonNode key : cell.get(KEYS).path("items")) {
        ((ObjectNode) key).put("cell", cell.base());
        printFields(key, "id", "role", "name", "owner", "expiresAt", "cell", "hint", "lastUsedAt");
      }
    }
  }

  @Command(name = "create", description = "Make a key, and print it this once.")
  static final class Create extends Action {
    @Parameters(paramLabel = "NAME", description = "Who or what will use it.")
    String name = "";

    @Option(
        names = "--role",
        description = "admin, manager, member, editor (default), creator or viewer.")
    @Nullable String role;

    @Option(names = "--owner", description = "Whose links it makes and manages. Default: its name.")
    @Nullable String owner;

    @Option(
        names = "--expires-at",
        paramLabel = "<time>",
        description = "Such as 2030-01-31T14:05:00Z.")
    @Nullable String expiresAt;

    @Option(
        names = "--from-stdin",
        description = "Read an existing key, to put it on a cell that lacks it.")
    boolean fromStdin;

    @Mixin EveryCell cells = new EveryCell();

    /** The first cell that answers draws the secret, and the others are given it. */
    @Override
    public Integer call() throws IOException {
      if (fromStdin && role == null) {
        throw new Failure(
            Failure.USAGE,
            "--from-stdin copies only the secret. Give the key's --role, and its --owner and"
                + " --expires-at if it has them.");
      }
      ObjectNode request = Api.fields("name", name, "owner", owner, "expiresAt", expiresAt);
      request.put("role", requireNonNullElse(role, "editor"));
      if (fromStdin) {
        request.put("key", new String(session().in().readNBytes(1024), UTF_8).strip());
      }
      return cells.each(session(), cell -> create(cell, request));
    }

    private void create(Api cell, ObjectNode request) throws IOException {
      try {
        JsonNode issued = cell.post(KEYS, request);
        if (!request.has("key")) {
          request.set("key", issued.get("key"));
          printFields(issued, "key");
        }
      } catch (Failure refused) {
        if (!refused.is(409, "key")) {
          throw refused;
        }
        warn(cell.base() + " has this key already, and keeps it as it is.");
      }
    }
  }

  @Command(name = "revoke", description = "Revoke a key.")
  static final class Revoke extends Action {
    @Parameters(paramLabel = "ID", description = "As keys list shows it.")
    @Nullable UUID id;

    @Mixin EveryCell cells = new EveryCell();

    private boolean found;

    /** It is no error if a cell lacks the key, so the command can be run again after a failure. */
    @Override
    public Integer call() throws IOException {
      int exitCode = cells.each(session(), this::revoke);
      if (exitCode == 0 && found) {
        print(Api.fields("revoked", id), "Revoked.");
      }
      return exitCode == 0 && !found ? Failure.REFUSED : exitCode;
    }

    private void revoke(Api cell) throws IOException {
      try {
        cell.delete(KEYS + "/" + id);
        found = true;
      } catch (Failure refused) {
        if (!refused.is(404, "")) {
          throw refused;
        }
        warn(cell.base() + " has no such key.");
      }
    }
  }
}
