package dev.terse;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.terse.testing.Certificate;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.Jar;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The jar with the manual's options for a private certificate authority and an outbound proxy. One
 * HTTPS server is both the webhook's receiver and a provider that refuses every code.
 */
@Slow
class PrivateNetworkIT {
  private static final ExecutorService threads = Executors.newCachedThreadPool();
  private static final List<String> tunnels = new CopyOnWriteArrayList<>();
  private static HttpsServer server;
  private static ServerSocket proxy;
  private static String url;
  private static Jar jar;
  private static Client terse;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    Certificate certificate = Certificate.in(folder);
    server = certificate.serve();
    url = "https://127.0.0.1:" + server.getAddress().getPort();
    proxy = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    var unused = threads.submit(PrivateNetworkIT::openTunnels);
    server.createContext("/hook", exchange -> answer(exchange, 200, "{}"));
    String discovery =
        """
        {"issuer": "URL", "authorization_endpoint": "URL/auth", "token_endpoint": "URL/token", "jwks_uri": "URL/keys",
         "subject_types_supported": ["public"], "prompt_values_supported": ["login", "select_account"]}
        """;
    server.createContext(
        "/.well-known", exchange -> answer(exchange, 200, discovery.replace("URL", url)));
    server.createContext(
        "/token",
        exchange -> {
          String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          String[] code = form.replaceFirst(".*\\bcode=([^&]+).*", "$1").split("-", 2);
          answer(
              exchange,
              Integer.parseInt(code[0]),
              "{\"error\":\"%1$s\",\"error_description\":\"Told %1$s\"}".formatted(code[1]));
        });
    Map<String, String> settings = new HashMap<>(new Database().variables());
    settings.putAll(
        Map.of(
            "JAVA_TOOL_OPTIONS",
            certificate.javaOptions()
                + " -Dhttps.proxyHost=127.0.0.1 -Dhttp.nonProxyHosts= -Dhttps.proxyPort="
                + proxy.getLocalPort(),
            "TERSE_ADMIN_KEY",
            Node.ADMIN_KEY,
            "TERSE_WEBHOOK_ALLOW",
            "127.0.0.1/32",
            "TERSE_OIDC_ISSUER",
            url,
            "TERSE_OIDC_CLIENT_ID",
            "terse",
            "TERSE_OIDC_CLIENT_SECRET",
            "the-client-secret"));
    jar = new Jar(folder, settings);
    terse = jar.client();
  }

  private static void answer(HttpExchange exchange, int status, String json) throws IOException {
    try (exchange) {
      // Each request then needs a tunnel of its own.
      exchange.getResponseHeaders().add("Connection", "close");
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, json.length());
      exchange.getResponseBody().write(json.getBytes(UTF_8));
    }
  }

  /** Leads every tunnel to the server, until the proxy is closed. */
  private static Object openTunnels() throws IOException {
    while (true) {
      Socket client = proxy.accept();
      var head = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
      tunnels.add(head.lines().takeWhile(line -> !line.isEmpty()).toList().get(0));
      Socket target = new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort());
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      copy(client, target);
      copy(target, client);
    }
  }

  private static void copy(Socket from, Socket to) {
    var unused =
        threads.submit(
            () -> {
              try (to) {
                return from.getInputStream().transferTo(to.getOutputStream());
              }
            });
  }

  @AfterAll
  static void stop() throws IOException {
    jar.close();
    proxy.close();
    server.stop(0);
    threads.shutdownNow();
  }

  @ParameterizedTest
  @CsvSource({
    "401, unauthorized_client, true",
    "401, invalid_client, true",
    "400, invalid_client, true",
    "400, invalid_scope, false",
    "400, unauthorized_client, false",
    "500, server_error, false"
  })
  void aSignInGoesThroughTheProxyAndBlamesTheSecretOnlyIfThatWasRefused(
      int status, String error, boolean blamed) throws IOException {
    Reply start = terse.get("/app/sign-in/oidc?otherAccount=true").expect(303);
    assertThat(start.location()).contains("prompt=select_account");
    String state = start.location().replaceFirst(".*(state=[^&]+).*", "$1");
    tunnels.clear();
    int logged = jar.output().length();
    Reply end =
        terse
            .with("Cookie", start.cookie("terse_oidc"))
            .get("/app/sign-in/oidc/callback?code=" + status + "-" + error + "&" + state);
    assertThat(end.expect(403).body().contains("TERSE_OIDC_CLIENT_SECRET")).isEqualTo(blamed);
    assertThat(jar.output().substring(logged))
        .contains("Told " + error)
        .doesNotContain("the-client-secret");
    assertThat(tunnels).containsExactly("CONNECT " + url.replace("https://", "") + " HTTP/1.1");
  }

  @Test
  void aCommandThatDoesNotTrustTheCertificateSaysSo() {
    assertThat(Terminal.run(Map.of("TERSE_URL", url), "", "list").expect(3).err())
        .contains("secure connection to " + url, "trust store");
  }

  @Test
  void aWebhookTrustsTheAuthorityAndUsesNoProxy() {
    Client admin = terse.withKey(Node.ADMIN_KEY);
    tunnels.clear();
    String webhook =
        "/api/v1/webhooks/"
            + admin
                .post("/api/v1/webhooks", "{'url':'" + url + "/hook','events':['link.created']}")
                .text("id");
    admin.post(webhook + "/test", null).expect(202);
    await()
        .untilAsserted(
            () ->
                assertThat(admin.get(webhook + "/deliveries").each("result"))
                    .containsExactly("delivered"));
    assertThat(tunnels).isEmpty();
  }
}
