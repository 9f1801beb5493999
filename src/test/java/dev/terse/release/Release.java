package dev.terse.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.assertj.core.api.Assertions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The files that one release wrote. */
record Release(Path folder) {
  static List<Release> all() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("src/test/resources/releases"))) {
      return folders.sorted().map(Release::new).toList();
    }
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  String text(String name) {
    return Assertions.contentOf(file(name).toFile(), UTF_8);
  }

  boolean has(String name) {
    return Files.exists(file(name));
  }

  byte[] bytes(String name) {
    return Uncheck.get(() -> Files.readAllBytes(file(name)));
  }

  JsonNode json(String name) {
    return JsonMapper.shared().readTree(file(name));
  }

  /** Checks that an answer has everything that the release's had. It may have more fields. */
  static void checkKept(String place, JsonNode released, JsonNode current) {
    if (released.isObject()) {
      released.forEachEntry(
          (name, value) -> checkKept(place + "/" + name, value, current.path(name)));
    } else if (released.isArray()) {
      assertThat(current).as(place).hasSameSizeAs(released);
      for (int i = 0; i < released.size(); i++) {
        checkKept(place + "/" + i, released.get(i), current.get(i));
      }
    } else {
      assertThat(current.toString()).as(place).isEqualTo(released.toString());
    }
  }
}
