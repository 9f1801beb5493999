package dev.terse.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.terse.testing.Database;
import dev.terse.testing.Importer;
import dev.terse.testing.Log;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jetty.server.ServerConnector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.springframework.boot.jetty.JettyWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Every download, read by a client that pauses while its key is revoked. */
@Slow
class DownloadTest {
  private static final List<String> DOWNLOADS =
      List.of(
          "GET /api/v1/backup",
          "GET /api/v1/export",
          "GET /app/export",
          "GET /api/v1/imports/{id}/rows",
          "GET /app/imports/{id}/rows",
          "POST /api/v1/imports/{id}/sheet",
          "POST /app/imports/{id}/sheet",
          "GET /api/v1/qr",
          "GET /app/qr",
          "GET /api/v1/report",
          "GET /app/report");
  private static final int LINKS = 600;

  private static final Database database = new Database();
  private static Node node;
  private static String file;
  private static String job;

  /** Each download is many times as large as the buffers between the server and the client. */
  @BeforeAll
  static void start() {
    node = new Node(database);
    var server = (JettyWebServer) node.bean(WebServerApplicationContext.class).getWebServer();
    ((ServerConnector) server.getServer().getConnectors()[0]).setAcceptedSendBufferSize(16 << 10);
    Random random = new Random(1);
    file =
        IntStream.range(0, LINKS)
            .mapToObj(
                n -> "c%d,https://a.example/%s,t%s\n".formatted(n, noise(random), noise(random)))
            .collect(Collectors.joining("", "code,url,title\n", ""));
    job = new Importer(node.admin).run(file, "").text("id");
    IntStream.range(0, LINKS).forEach(n -> node.browser.get("/c" + n).expect(302));
    await().until(() -> node.admin.get("/api/v1/stats").json().path("clicks").asInt() == LINKS);
  }

  private static String noise(Random random) {
    byte[] bytes = new byte[360];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @ParameterizedTest
  @FieldSource("DOWNLOADS")
  void aDownloadIsCutOffWhenItsCallerLosesAccess(String route) throws IOException {
    Reply key = node.admin.post("/api/v1/keys", "{'name':'n','role':'admin'}").expect(201);
    Login login = Login.of(node.keyless, key.text("key"));
    String body = route.startsWith("POST") ? file : "";
    String request =
        String.join(
            "\r\n",
            route.replace("{id}", job) + " HTTP/1.1",
            "Host: localhost",
            "Connection: close",
            "X-Api-Key: " + key.text("key"),
            "Cookie: " + login.client().headers().get("Cookie"),
            "X-XSRF-TOKEN: " + login.token(),
            "Content-Length: " + body.length(),
            "",
            body);
    String whole = read(request, () -> {});
    try (Log log = new Log()) {
      String cut =
          read(
              request,
              () -> {
                node.admin.delete("/api/v1/keys/" + key.text("id")).expect(204);
                node.setTime(Instant.now().plus(Duration.ofSeconds(2)).toString());
              });
      assertThat(cut.length()).isLessThan(whole.length() * 2 / 3);
      assertThat(cut).doesNotEndWith("\r\n0\r\n\r\n");
      await().untilAsserted(() -> assertThat(log.text()).contains("has lost access"));
      assertThat(log.text()).doesNotContain("\tat ");
    } finally {
      node.setTime(null);
    }
    assertEveryConnectionWorks();
  }

  /** The copy is so long that PostgreSQL is still sending it when the client hangs up. */
  @Test
  void aBackupWhoseClientHangsUpLeavesNoConnectionInTheMiddleOfACopy() throws IOException {
    JdbcTemplate sql = database.sql;
    sql.execute(
        """
        insert into audit (at, actor, action, subject)
        select now(), 'filler', '', repeat(md5(n::text), 20) from generate_series(1, 50000) n
        """);
    String waiting =
        "select pid from pg_stat_activity where datname = current_database() and query like 'copy"
            + " audit %' and wait_event = 'ClientWrite'";
    try (Log log = new Log()) {
      try (Socket unused =
          send(
              "GET /api/v1/backup HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: "
                  + Node.ADMIN_KEY
                  + "\r\n\r\n")) {
        await().until(() -> !sql.queryForList(waiting).isEmpty());
      }
      await()
          .until(
              () ->
                  node.bean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections()
                      == 0);
      assertEveryConnectionWorks();
      assertThat(log.text()).doesNotContain("\tat ");
    } finally {
      sql.execute("delete from audit where actor = 'filler'");
    }
  }

  private static void assertEveryConnectionWorks() {
    JdbcTemplate sql = node.bean(JdbcTemplate.class);
    int size = node.bean(HikariDataSource.class).getMaximumPoolSize();
    assertThat(
            Parallel.run(
                size,
                n -> sql.queryForObject("select ?::integer from pg_sleep(0.1)", Integer.class, n)))
        .isEqualTo(IntStream.range(0, size).boxed().toList());
  }

  private static Socket send(String request) throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(16 << 10);
    socket.setSoTimeout(30_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port));
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    return socket;
  }

  /** Reads the status, does something, and then returns the rest of the answer. */
  private static String read(String request, Runnable meanwhile) throws IOException {
    try (Socket socket = send(request)) {
      assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
      meanwhile.run();
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  @Test
  void everyDownloadIsTriedHereAndWithEveryRole() {
    var mapping =
        node.bean(ApplicationContext.class)
            .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
    Stream<String> served =
        mapping.getHandlerMethods().entrySet().stream()
            .filter(
                each ->
                    List.of(each.getValue().getMethod().getParameterTypes())
                        .contains(Download.class))
            .flatMap(each -> each.getKey().getPatternValues().stream());
    List<String> paths = DOWNLOADS.stream().map(route -> route.split(" ", 2)[1]).toList();
    assertThat(served).containsExactlyInAnyOrderElementsOf(paths);
    assertThat((RolesTest.ROUTES + AppAccessTest.ROUTES).split("[ ?]+", -1)).containsAll(paths);
  }
}
