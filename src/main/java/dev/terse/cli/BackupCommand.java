package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.transfer.backup.BackupFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IOConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Save everything to one file, while the server runs. Needs an admin key.")
final class BackupCommand extends Action {
  @Parameters(
      paramLabel = "FILE",
      description = "Replaced only once the new backup is known to be whole.")
  Path file = Path.of("");

  @Override
  public Integer call() throws IOException {
    AtomicLong links = new AtomicLong();
    IOConsumer<Path> check =
        saved -> {
          try (BackupFile backup = new BackupFile(saved)) {
            links.set(backup.links());
          }
        };
    api().download("/api/v1/backup", file, check);
    print(
        Api.fields("file", file.toString(), "links", links.get()),
        "Saved %,d links to %s.".formatted(links.get(), file));
    return 0;
  }
}
