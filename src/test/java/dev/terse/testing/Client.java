package dev.terse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes requests to a node. JSON may be written with single quotes. */
public record Client(String base, Map<String, String> headers) {
  public static final String FIREFOX =
      "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0";

  private static final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Client(int port) {
    this("http://localhost:" + port, Map.of());
  }

  public Client with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Client(base, more);
  }

  public Client withKey(String key) {
    return with("Authorization", "Bearer " + key);
  }

  public Client asBrowser() {
    return with("User-Agent", FIREFOX).with("Accept", "text/html,*/*;q=0.8");
  }

  public Reply get(String path) {
    return send("GET", path, null);
  }

  public Reply post(String path, String json) {
    return send("POST", path, json);
  }

  public Reply patch(String path, String json) {
    return send("PATCH", path, json);
  }

  public Reply delete(String path) {
    return send("DELETE", path, null);
  }

  public Reply form(String path, String fields) {
    return send(
        "POST",
        path,
        "application/x-www-form-urlencoded",
        HttpRequest.BodyPublishers.ofString(fields));
  }

  /** Makes a new link, and returns its code. */
  public String shorten(String json) {
    return post("/shorten", json).expect(201).text("code");
  }

  public Reply send(String method, String path, String json) {
    return json == null
        ? send(method, path, null, HttpRequest.BodyPublishers.noBody())
        : send(
            method,
            path,
            "application/json",
            HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')));
  }

  public Reply send(String method, String path, String type, HttpRequest.BodyPublisher body) {
    var request =
        HttpRequest.newBuilder(URI.create(base + path))
            .method(method, body)
            .timeout(Duration.ofSeconds(60));
    if (type != null) {
      request.header("Content-Type", type);
    }
    headers.forEach(request::setHeader);
    return new Reply(
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join());
  }

  /** Opens a connection of its own, and sends this text on it as it is. */
  public Socket raw(String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(base).getPort());
    socket.setSoTimeout(20_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  /** Sends a target that java.net.URI would refuse, and returns the whole answer. */
  public String rawGet(String target) throws IOException {
    try (Socket socket =
        raw("GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  /** The sum of the series with this name that have all these label values. */
  public double metric(String name, String... values) {
    List<String> series =
        get("/actuator/prometheus")
            .expect(200)
            .body()
            .lines()
            .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
            .filter(line -> Stream.of(values).allMatch(value -> line.contains('"' + value + '"')))
            .toList();
    assertThat(series).as(name).isNotEmpty();
    return series.stream()
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
