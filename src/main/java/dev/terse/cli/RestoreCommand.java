package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.store.DatabaseServer;
import dev.terse.transfer.backup.BackupFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description =
        "Read a backup into an empty database, on which no Terse is running: the one in"
            + " SPRING_DATASOURCE_URL or DATABASE_URL, or else the embedded one in TERSE_DATA_DIR.")
final class RestoreCommand extends Action {
  @Parameters(paramLabel = "FILE", description = "A file that the backup command made.")
  Path file = Path.of("");

  @Override
  public Integer call() throws IOException, SQLException {
    DatabaseServer.warning(this::setting).ifPresent(this::warn);
    try (BackupFile backup = new BackupFile(file);
        DatabaseServer server = open()) {
      backup.restoreInto(server);
      print(
          Api.fields("links", backup.links()),
          "Restored %,d links into %s. Terse can now be started."
              .formatted(backup.links(), server.description()));
    }
    return 0;
  }

  private @Nullable String setting(String name) {
    return session().variable(WrongSetting.variable(name));
  }

  /** Ctrl-C must stop the embedded server too, even while that is still starting. */
  private DatabaseServer open() {
    CompletableFuture<@Nullable DatabaseServer> opened = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> IOUtils.closeQuietly(opened.join())));
    DatabaseServer server = null;
    try {
      server = DatabaseServer.open(this::setting);
      return server;
    } finally {
      opened.complete(server);
    }
  }
}
