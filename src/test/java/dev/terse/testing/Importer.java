package dev.terse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Imports files through the API, and waits for the end. */
public record Importer(Client client) {
  public Reply run(String file, String query) {
    return run(file.getBytes(UTF_8), query);
  }

  public Reply run(byte[] file, String query) {
    return awaitEnd(start(file, query));
  }

  public Reply awaitEnd(String path) {
    return await()
        .pollDelay(Duration.ofMillis(10))
        .pollInterval(Duration.ofMillis(30))
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> client.get(path).expect(200), report -> !report.text("state").equals("running"));
  }

  /** Sends the file as curl --data-binary does, and returns its report's path. */
  public String start(byte[] file, String query) {
    return "/api/v1/imports/"
        + client
            .send(
                "POST",
                "/api/v1/imports?" + query,
                "application/x-www-form-urlencoded",
                HttpRequest.BodyPublishers.ofByteArray(file))
            .expect(202)
            .text("id");
  }

  public static String summary(Reply report) {
    return Stream.of("state", "imported", "skipped", "rejected")
        .map(report::text)
        .collect(Collectors.joining(" "));
  }
}
