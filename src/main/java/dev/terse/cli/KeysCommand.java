package dev.terse.cli;

import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "keys",
    description = "List, make and revoke keys.",
    subcommands = {KeysCommand.Listing.class, KeysCommand.Create.class, KeysCommand.Revoke.class})
final class KeysCommand {
  private static final String KEYS = "/api/v1/keys";

  @Command(name = "list", description = "List the keys: ID, role, name, owner and expiry.")
  static final class Listing extends Action {
    @Override
    public Integer call() throws IOException {
      api()
          .get(KEYS)
          .path("items")
          .forEach(key -> printFields(key, "id", "role", "name", "owner", "expiresAt"));
      return 0;
    }
  }

  @Command(name = "create", description = "Make a key, and print it this once.")
  static final class Create extends Action {
    @Parameters(paramLabel = "NAME", description = "Who or what will use it.")
    String name = "";

    @Option(names = "--role", description = "admin, editor (default), creator or viewer.")
    String role = "editor";

    @Option(names = "--owner", description = "Whose links it makes and manages. Default: its name.")
    @Nullable String owner;

    @Option(
        names = "--expires-at",
        paramLabel = "<time>",
        description = "Such as 2030-01-31T14:05:00Z.")
    @Nullable String expiresAt;

    @Override
    public Integer call() throws IOException {
      printFields(
          api()
              .post(
                  KEYS,
                  Api.fields("name", name, "role", role, "owner", owner, "expiresAt", expiresAt)),
          "key");
      return 0;
    }
  }

  @Command(name = "revoke", description = "Revoke a key.")
  static final class Revoke extends Action {
    @Parameters(paramLabel = "ID", description = "As keys list shows it.")
    @Nullable UUID id;

    @Override
    public Integer call() throws IOException {
      api().delete(KEYS + "/" + id);
      print(Api.fields("revoked", id), "Revoked.");
      return 0;
    }
  }
}
