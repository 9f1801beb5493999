package dev.terse.testing;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.Terse;
import dev.terse.platform.store.ChangeLog;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.springframework.boot.ApplicationContextFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Terse, running in this JVM on a real socket. */
public final class Node implements AutoCloseable {
  public static final String ADMIN_KEY = "the-admin-key-of-the-tests";

  public final Client keyless;
  public final Client admin;
  public final Client browser;
  public final int port;
  private final ConfigurableApplicationContext context;
  private volatile Instant frozenAt;

  static {
    // Most conditions hold at once or very soon, so they are checked often.
    Awaitility.setDefaultPollDelay(Duration.ZERO);
    Awaitility.setDefaultPollInterval(Duration.ofMillis(50));
  }

  public Node(Database database, String... settings) {
    this(database.settings(), settings);
  }

  public Node(List<String> database, String... settings) {
    SpringApplication application = new SpringApplication(Terse.class);
    application.setRegisterShutdownHook(false);
    application.setApplicationContextFactory(ApplicationContextFactory.of(WarmContext::new));
    application.addInitializers(
        (GenericApplicationContext beans) ->
            beans.registerBean(
                "testClock", Clock.class, TestClock::new, bean -> bean.setPrimary(true)));
    context = application.run(arguments(database, settings).toArray(String[]::new));
    port = context.getEnvironment().getProperty("local.server.port", Integer.class);
    keyless = new Client(port);
    admin = keyless.withKey(ADMIN_KEY);
    browser = keyless.asBrowser();
  }

  static List<String> arguments(List<String> database, String... settings) {
    Map<String, String> byName = new LinkedHashMap<>();
    Stream.of(
            List.of("server.port=0", "server.address=127.0.0.1", "terse.admin-key=" + ADMIN_KEY),
            database,
            List.of(settings))
        .flatMap(List::stream)
        .forEach(setting -> byName.put(setting.split("=", 2)[0], "--" + setting));
    return List.copyOf(byName.values());
  }

  public static String redisAt(InetSocketAddress address) {
    return "spring.data.redis.url=redis://" + address.getHostString() + ":" + address.getPort();
  }

  /** Makes a key, and returns a client that uses it. */
  public Client as(String role, String owner) {
    return keyless.withKey(
        admin
            .post("/api/v1/keys", "{'name':'%s','role':'%s'}".formatted(owner, role))
            .expect(201)
            .text("key"));
  }

  /** Stops this node's clock at a time, or with null lets it run again. */
  public void setTime(String time) {
    frozenAt = time == null ? null : OffsetDateTime.parse(time).toInstant();
  }

  public <T> T bean(Class<T> type) {
    return type.isInstance(context) ? type.cast(context) : context.getBean(type);
  }

  public void awaitHealth(String dependency, String status) {
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () ->
                keyless
                    .get("/actuator/health")
                    .json()
                    .at("/components/" + dependency + "/status")
                    .asString()
                    .equals(status));
  }

  /** Waits until this node has applied every change that the database holds. */
  public void awaitChanges(Database database) {
    Cell.withinTwoSeconds(
        () ->
            assertThat(bean(ChangeLog.class).position())
                .isEqualTo(database.number("select position from change_clock")));
  }

  @Override
  public void close() {
    context.close();
  }

  private final class TestClock extends Clock {
    @Override
    public Instant instant() {
      return requireNonNullElse(frozenAt, Instant.now());
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
