package dev.terse.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.terse.platform.http.QueryString;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The server, as the commands reach it. */
public final class Api {
  public static final JsonMapper JSON =
      JsonMapper.builder()
          .changeDefaultPropertyInclusion(
              all -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
          .build();

  private static final int BLOCK = 1 << 18;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private final Session session;
  private final String base;
  private final String setting;

  Api(Session session) {
    this(
        session,
        requireNonNullElse(session.variable("TERSE_URL"), "http://localhost:8080"),
        "TERSE_URL");
  }

  /** Errors name {@code setting} as the place that the address came from. */
  Api(Session session, String url, String setting) {
    this.session = session;
    this.setting = setting;
    base = url.replaceFirst("/$", "");
    if (!base.matches("https?://[\\w.:\\[\\]/%~-]+")) {
      throw new Failure(Failure.USAGE, setting + " must look like https://s.example.");
    }
  }

  public String base() {
    return base;
  }

  /** Takes names and values in turn, and leaves out those whose value is null. */
  public static ObjectNode fields(@Nullable Object... pairs) {
    ObjectNode fields = JSON.createObjectNode();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] != null) {
        fields.set(String.valueOf(pairs[i]), JSON.valueToTree(pairs[i + 1]));
      }
    }
    return fields;
  }

  public static String query(ObjectNode parameters) {
    return "?" + QueryString.from(QueryString.parametersOf(parameters));
  }

  /** Reads a job's report until the job has ended, and shows its progress by two of its fields. */
  public JsonNode follow(String path, String done, String total, String unit)
      throws IOException, InterruptedException {
    while (true) {
      JsonNode report = get(path);
      session.progress(report.path(done).asLong(), report.path(total).asLong(), unit);
      if (!report.path("state").asString().equals("running")) {
        return report;
      }
      Thread.sleep(200);
    }
  }

  public JsonNode get(String path) throws IOException {
    return json(request(path));
  }

  public JsonNode post(String path, JsonNode body) throws IOException {
    return json("POST", path, body);
  }

  public JsonNode patch(String path, JsonNode body) throws IOException {
    return json("PATCH", path, body);
  }

  private JsonNode json(String method, String path, JsonNode body) throws IOException {
    return json(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body))));
  }

  public void put(String path, byte[] content) throws IOException {
    send(request(path).PUT(HttpRequest.BodyPublishers.ofByteArray(content))).close();
  }

  /** The path of one link, or of something below it. */
  public static String linkPath(String code, String below, ObjectNode parameters) {
    return "/api/v1/links/" + segment(code) + below + query(parameters);
  }

  /** Escapes a text, so that it is one segment of a path. */
  public static String segment(String text) {
    return UriUtils.encode(text, UTF_8);
  }

  public JsonNode upload(String path, HttpRequest.BodyPublisher file) throws IOException {
    return json(uploading(path, file));
  }

  /** Sends a file, and saves the answer as a download. */
  public void exchange(String path, HttpRequest.BodyPublisher file, Path target)
      throws IOException {
    save(uploading(path, file), target, saved -> {});
  }

  private HttpRequest.Builder uploading(String path, HttpRequest.BodyPublisher file) {
    return request(path)
        .timeout(Duration.ofHours(2))
        .header("Content-Type", "application/octet-stream")
        .POST(file);
  }

  public void delete(String path) throws IOException {
    send(request(path).DELETE()).close();
  }

  public void download(String path, Path target, IOConsumer<Path> check) throws IOException {
    save(request(path), target, check);
  }

  /** Saves to a file that only its owner can read, and that appears only once it is whole. */
  private void save(HttpRequest.Builder request, Path target, IOConsumer<Path> check)
      throws IOException {
    if (!Files.isWritable(requireNonNull(target.toAbsolutePath().getParent()))
        || (Files.exists(target) && !Files.isRegularFile(target))) {
      throw new Failure(Failure.REFUSED, target + " is not a file that can be written.");
    }
    Path partial = Files.createTempFile(target.toAbsolutePath().getParent(), ".terse-", ".partial");
    try {
      try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
        copy(request, out, true);
        out.getFD().sync();
      }
      check.accept(partial);
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  public void download(String path, OutputStream out, boolean showProgress) throws IOException {
    copy(request(path), out, showProgress);
  }

  private void copy(HttpRequest.Builder request, OutputStream out, boolean showProgress)
      throws IOException {
    try (InputStream in = send(request)) {
      long bytes = 0;
      for (byte[] block = next(in); block.length > 0; block = next(in)) {
        out.write(block);
        bytes += block.length;
        if (showProgress) {
          session.downloaded(bytes, block.length < BLOCK);
        }
      }
    }
  }

  private static byte[] next(InputStream in) {
    try {
      return in.readNBytes(BLOCK);
    } catch (IOException broken) {
      throw new Failure(Failure.UNAVAILABLE, "The download broke off.");
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(base + path)).timeout(Duration.ofMinutes(2));
    String key = session.variable("TERSE_KEY");
    if (key != null && !key.strip().matches("[!-~]+")) {
      throw new Failure(Failure.USAGE, "TERSE_KEY holds characters that no key has.");
    }
    return key == null ? request : request.header("Authorization", "Bearer " + key.strip());
  }

  private JsonNode json(HttpRequest.Builder request) throws IOException {
    try (InputStream in = send(request)) {
      return JSON.readTree(in);
    } catch (JacksonException notJson) {
      throw new Failure(
          Failure.UNAVAILABLE, base + " did not answer as Terse does. Check " + setting + ".");
    }
  }

  private InputStream send(HttpRequest.Builder request) throws IOException {
    HttpResponse<InputStream> response;
    try {
      response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (SSLHandshakeException refused) {
      throw new Failure(
          Failure.UNAVAILABLE,
          "Java could not make a secure connection to "
              + base
              + ". If its certificate is from your own authority, add that to Java's trust store.");
    } catch (IOException | InterruptedException unreachable) {
      throw new Failure(
          Failure.UNAVAILABLE,
          "Terse did not answer at " + base + ". Check that it runs, and " + setting + ".");
    }
    int status = response.statusCode();
    if (status < 300) {
      return response.body();
    }
    try (InputStream in = response.body()) {
      if (!response
          .headers()
          .firstValue("Content-Type")
          .orElse("")
          .startsWith("application/problem+json")) {
        throw new Failure(
            Failure.UNAVAILABLE,
            base + " answered " + status + ", and not as Terse does. Check " + setting + ".");
      }
      JsonNode problem = JSON.readTree(in);
      throw new Failure(
          status >= 500 || status == 429 ? Failure.UNAVAILABLE : Failure.REFUSED,
          problem.path("detail").asString("")
              + (status == 401 ? " Commands take their key from TERSE_KEY." : ""),
          problem);
    }
  }
}
