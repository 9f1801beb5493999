package dev.terse.platform.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Jar;
import dev.terse.testing.Node;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the packaged jar, since nodes in one JVM share one log. */
@Slow
class HangUpIT {
  @Test
  void aClientThatHangsUpIsNotLogged(@TempDir Path folder) throws IOException {
    Database database = new Database();
    try (Jar jar = Jar.on(folder, database.settings())) {
      Client client = jar.client();
      String bulk =
          IntStream.range(0, 400)
              .mapToObj("{\"url\":\"a.example/%d\"}"::formatted)
              .toList()
              .toString();

      sendAndHangUp(client, "POST /shorten/bulk", bulk);
      await().until(() -> database.number("select count(*) from link") == 400);
      sendAndHangUp(client, "GET /api/v1/export", "");
      sendAndHangUp(client, "GET /app/", "");
      sendAndHangUp(client, "GET /app/webjars/swagger-ui/swagger-ui-bundle.js", "");
      client.get("/app/").expect(200);

      // A clean stop waits for every request that is still running.
      jar.close();
      assertThat(jar.output().strip()).endsWith("/shorten -d url=https://example.com/");
    }
  }

  private static void sendAndHangUp(Client to, String request, String body) throws IOException {
    to.raw(
            "%s HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: %s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(request, Node.ADMIN_KEY, body.length(), body))
        .close();
  }
}
