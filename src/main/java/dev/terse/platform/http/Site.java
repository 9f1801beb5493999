package dev.terse.platform.http;

import dev.terse.code.CodeRules;
import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import dev.terse.platform.configuration.WrongSetting;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The public address of this instance: the base URL, or localhost while none is set. */
@Component
public final class Site {
  /** The limit on a request's path and query together. */
  public static final int MAX_TARGET_BYTES = 8 << 10;

  private static final Pattern LOOPBACK = Pattern.compile("127(\\.\\d{1,3}){3}");

  private final boolean configured;
  private volatile Destination base;

  Site(@Value("${terse.base-url:}") String baseUrl, @Value("${server.port:8080}") int port) {
    configured = !baseUrl.isEmpty();
    base = configured ? parse(baseUrl) : localhost(port);
  }

  @EventListener
  void learnPort(WebServerInitializedEvent started) {
    if (!configured && started.getApplicationContext().getServerNamespace() == null) {
      base = localhost(started.getWebServer().getPort());
    }
  }

  public boolean isConfigured() {
    return configured;
  }

  public Destination base() {
    return base;
  }

  /** The base URL, with no slash at its end. */
  public String url() {
    return withoutSlash(base.href());
  }

  /** The base URL's path: empty, or like {@code /s}. */
  public String path() {
    return withoutSlash(base.path());
  }

  /** Removes the base URL's path, which a proxy may or may not have done already. */
  public String relative(String requestPath) {
    String prefix = path();
    return !prefix.isEmpty() && requestPath.startsWith(prefix + "/")
        ? requestPath.substring(prefix.length())
        : requestPath;
  }

  public static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || host.equals("[::1]")
        || LOOPBACK.matcher(host).matches();
  }

  private static Destination parse(String text) {
    String rule = "must be an http or https address with no query, such as https://s.example";
    WrongSetting.unless(text.matches("(?i)https?://[^?#@]+"), "TERSE_BASE_URL", rule);
    Destination base =
        WrongSetting.reading("TERSE_BASE_URL", () -> new DestinationParser(List.of()).parse(text));
    WrongSetting.unless(
        !CodeRules.isReservedPath(base.path()),
        "TERSE_BASE_URL",
        "must not have a path that starts with a reserved word");
    return base;
  }

  private static Destination localhost(int port) {
    WrongSetting.unless(port >= 0 && port <= 65_535, "SERVER_PORT", "must be from 0 to 65535");
    return parse("http://localhost:" + port);
  }

  private static String withoutSlash(String text) {
    return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }
}
