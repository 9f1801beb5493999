package dev.terse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Node;
import dev.terse.testing.Program;
import dev.terse.testing.Relay;
import dev.terse.testing.Servers;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The shipped Caddyfile, with only its addresses changed. For localhost, Caddy makes the
 * certificate itself.
 */
@Slow
class CaddyTest {
  @TempDir Path folder;

  private String curl(int port, String path, String... options) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-sSi",
                "--noproxy",
                "*",
                "--cacert",
                "caddy/pki/authorities/local/root.crt",
                "https://localhost:" + port + path));
    arguments.addAll(List.of(options));
    return Program.run(folder, "curl", arguments.toArray());
  }

  private static String shipped(String name) throws IOException {
    return Files.readString(Path.of("deploy", name));
  }

  private Program start(String caddyfile, int port, int upstream) throws IOException {
    String local =
        """
        {
        admin off
        skip_install_trust
        default_bind 127.0.0.1
        auto_https disable_redirects
        https_port %d
        """
            .formatted(port);
    Files.writeString(
        folder.resolve("Caddyfile"),
        caddyfile
            .replaceFirst("(?m)^\\{\n", local)
            .replace("s.example", "localhost")
            .replace(":8080", ":" + upstream));
    Map<String, String> home =
        Map.of("XDG_DATA_HOME", folder.toString(), "XDG_CONFIG_HOME", folder.toString());
    Program caddy = new Program(folder, home, "caddy", "run", "--config", "Caddyfile");
    try {
      caddy.awaitPort(port);
      await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> curl(port, "/robots.txt"));
      return caddy;
    } catch (RuntimeException | AssertionError failure) {
      caddy.close();
      throw failure;
    }
  }

  @Test
  void behindCloudflareOnlyItsAddressesGetInAndNameTheVisitor() throws IOException {
    int port = Servers.freePort();
    String caddyfile =
        shipped("Caddyfile.cloudflare")
            .replaceFirst("\ttls .*", "")
            .replace("192.0.2.0/24", "127.0.0.2/32");
    try (Program unused = start(caddyfile, port, Cell.one.port)) {
      String split =
          IntStream.range(0, 10)
              .mapToObj(n -> "{'url':'a.example/" + n + "','weight':1}")
              .toList()
              .toString();
      String path =
          "/"
              + Cell.link(
                  "'rules':[{'when':{'country':['NP']},'url':'np.example'}],'split':" + split);
      assertThat(curl(port, path, "-H", "CF-IPCountry: NP")).contains(" 403");
      assertThat(curl(port, path, "-4", "--interface", "127.0.0.2", "-H", "CF-IPCountry: NP"))
          .contains("https://np.example");
      // A split goes by the visitor's address, so it shows which one Terse has seen.
      for (String visitor : List.of("203.0.113.1", "203.0.113.2", "203.0.113.3")) {
        assertThat(
                curl(
                    port,
                    path,
                    "-4",
                    "--interface",
                    "127.0.0.2",
                    "-A",
                    Client.FIREFOX,
                    "-H",
                    "CF-Connecting-IP: " + visitor,
                    "-H",
                    "X-Forwarded-For: 192.0.2.1"))
            .contains(Cell.browser.with("X-Forwarded-For", visitor).get(path).location());
      }
    }
  }

  @Test
  void servesHttpsAndLogsNoVisitor() throws IOException {
    int port = Servers.freePort();
    try (Relay upstream =
        new Relay(new InetSocketAddress(InetAddress.getLoopbackAddress(), Cell.one.port))) {
      try (Program caddy = start(shipped("Caddyfile"), port, upstream.address().getPort())) {
        String url = Cell.url() + "7".repeat(60_000);
        String code = Cell.admin.shorten("{'url':'" + url + "','alias':'" + Cell.word() + "/b'}");
        String api = "/api/v1/links/" + code.replace("/", "%2F");
        assertThat(curl(port, api, "-H", "X-Api-Key: " + Node.ADMIN_KEY)).contains(url);
        assertThat(
                curl(
                    port,
                    "/" + code,
                    "-A",
                    Client.FIREFOX,
                    "-H",
                    "CF-IPCountry: NP",
                    "-H",
                    "X-Forwarded-Host: other.example",
                    "-b",
                    "a=" + "x".repeat(30_000)))
            .contains("ocation: " + url + "\r\n");
        await()
            .untilAsserted(
                () ->
                    assertThat(
                            Cell.admin
                                .get(api + "/stats")
                                .json()
                                .at("/countries/0/name")
                                .asString(""))
                        .isEqualTo("Unknown"));

        String logged = caddy.output();
        upstream.cut();
        assertThat(curl(port, "/" + code)).contains(" 502");
        assertThat(curl(port, "/yourls-api.php?signature=" + Node.ADMIN_KEY)).contains(" 502");
        assertThat(caddy.output().substring(logged.length()))
            .doesNotContain("127.0.0.1", Node.ADMIN_KEY);
      }
    }
  }
}
