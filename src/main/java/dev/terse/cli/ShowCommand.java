package dev.terse.cli;

import dev.terse.cli.client.Action;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "show", description = "Show one link, with each of its fields on a line.")
final class ShowCommand extends Action {
  @Mixin OneLink link = new OneLink();

  @Override
  public Integer call() throws IOException {
    printLines(api().get(link.path("")), 15);
    return 0;
  }
}
