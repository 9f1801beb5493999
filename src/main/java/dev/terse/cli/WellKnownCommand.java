package dev.terse.cli;

import dev.terse.cli.client.Action;
import dev.terse.cli.client.Api;
import dev.terse.cli.client.Failure;
import dev.terse.host.WellKnownFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "well-known",
    description = "Store, print or remove a file that a domain serves under /.well-known.")
final class WellKnownCommand extends Action {
  @Parameters(index = "0", paramLabel = "HOST", description = "The domain.")
  String host = "";

  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "apple-app-site-association, assetlinks.json or security.txt.")
  String name = "";

  @Parameters(
      index = "2",
      paramLabel = "FILE",
      arity = "0..1",
      description = "The file to store. Without one, the stored file is printed.")
  @Nullable Path file;

  @Option(names = "--delete", description = "Remove the stored file.")
  boolean delete;

  @Override
  public Integer call() throws IOException {
    String path = "/api/v1/domains/" + Api.segment(host) + "/well-known/" + Api.segment(name);
    if (delete && file != null) {
      throw new Failure(Failure.USAGE, "Give a file or --delete, not both.");
    } else if (delete) {
      api().delete(path);
      print(Api.fields("removed", name), "Removed.");
    } else if (file != null) {
      try (InputStream in = Files.newInputStream(file)) {
        // One byte too many is enough for the server to name its limit.
        api().put(path, in.readNBytes(WellKnownFiles.MAX_BYTES + 1));
      }
      print(Api.fields("stored", name), "Stored.");
    } else {
      api().download(path, session().out(), false);
    }
    return 0;
  }
}
