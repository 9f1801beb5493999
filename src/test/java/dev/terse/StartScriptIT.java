package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Jar;
import dev.terse.testing.Program;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs deploy/terse-start, which the image and the systemd unit use. */
@EnabledOnOs(OS.LINUX)
@Slow
class StartScriptIT {
  private static final String FROM_CACHE = "dev.terse.Terse source: shared objects file";

  @TempDir Path home;

  @Test
  void aCacheIsUsedOnlyWhileItFits() throws IOException {
    Jar.install(home);
    assertStartsWithoutACache();

    Path cache = Files.createDirectory(home.resolve("cache")).resolve("current");
    Files.createSymbolicLink(cache, Jar.cache());
    assertThat(start()).contains(FROM_CACHE).doesNotContain("--prepare");

    Path jar = home.resolve("terse.jar");
    FileTime built = Files.getLastModifiedTime(jar);
    Files.setLastModifiedTime(jar, FileTime.fromMillis(built.toMillis() + 60_000));
    assertStartsWithoutACache();

    Files.setLastModifiedTime(jar, built);
    Files.delete(cache);
    Files.createDirectory(cache);
    for (String file : List.of("fingerprint", "options")) {
      Files.copy(Jar.cache().resolve(file), cache.resolve(file));
    }
    Files.writeString(cache.resolve("classes"), "cut short");
    assertStartsWithoutACache();
  }

  @Test
  void preparingAgainRemovesOnlyTheCachesThatNoProcessReads() throws IOException {
    Program.find("curl");
    Jar.install(home);
    Path inUse = Files.createDirectories(home.resolve("cache/running/lib")).resolve("a.jar");
    Path unused = Files.createDirectories(home.resolve("cache/earlier/lib"));
    Files.createSymbolicLink(home.resolve("cache/current"), home.resolve("cache/running"));

    try (var running = Files.newOutputStream(inUse)) {
      running.write(1);
      Jar.runScript(home, Map.of(), "--prepare");
    }

    assertThat(inUse).exists();
    assertThat(unused.getParent()).doesNotExist();
    assertThat(start()).contains(FROM_CACHE);
  }

  private void assertStartsWithoutACache() throws IOException {
    assertThat(start())
        .contains("terse-start --prepare", "Usage: terse")
        .doesNotContain(FROM_CACHE);
  }

  private String start() throws IOException {
    return Jar.runScript(home, Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load"), "--help");
  }
}
