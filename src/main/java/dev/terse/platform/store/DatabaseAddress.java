package dev.terse.platform.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.destination.Percent;
import dev.terse.platform.configuration.WrongSetting;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * Where a PostgreSQL database is. Drivers and pools quote their URL in messages, so this one has no
 * query, and every parameter is among the properties.
 *
 * @param setting the variable that names the database, for messages
 */
record DatabaseAddress(String setting, String url, Map<String, String> properties) {
  private static final Pattern PLATFORM_URL =
      Pattern.compile("postgres(?:ql)?://(?:([^:/]*)(?::([^/]*))?@)?([^@?]*)(\\?.*)?");
  private static final Pattern JDBC_URL =
      Pattern.compile("(jdbc:postgresql:(?://[\\w.:,%\\[\\]-]*/)?[^/?&;=]*)(?:\\?(.*))?");

  /** Reads SPRING_DATASOURCE_URL. Its parameters win over the user and the password. */
  static DatabaseAddress ofJdbc(String url, @Nullable String user, @Nullable String password) {
    return parse("SPRING_DATASOURCE_URL", "jdbc:postgresql://host:5432/terse", url, user, password);
  }

  /** Reads DATABASE_URL, which has libpq's form. */
  static DatabaseAddress ofPlatform(String url) {
    String example = "postgres://user:password@host:5432/terse";
    Matcher parts = PLATFORM_URL.matcher(url);
    WrongSetting.unless(parts.matches(), "DATABASE_URL", "must look like " + example);
    String query = requireNonNullElse(parts.group(4), "?").replace("+", "%2B");
    return parse(
        "DATABASE_URL",
        example,
        "jdbc:postgresql://" + place(parts.group(3), parameters(query.substring(1))) + query,
        decode(parts.group(1)),
        decode(parts.group(2)));
  }

  /** Returns host:port/database. In libpq's form, a parameter can give each of the three. */
  private static String place(String given, Map<String, String> parameters) {
    String[] place = given.split("/", 2);
    String[] server = place[0].split(":(?=\\d+$)", 2);
    String host = parameters.getOrDefault("host", server[0]);
    WrongSetting.unless(
        !Percent.decode(host).startsWith("/"),
        "DATABASE_URL",
        "names a Unix socket, but Terse needs a host and a port");
    String port = parameters.getOrDefault("port", server.length == 2 ? server[1] : "");
    String database =
        parameters.containsKey("dbname")
            ? URLEncoder.encode(parameters.get("dbname"), UTF_8)
            : place.length == 2 ? place[1] : "";
    return host + (port.isEmpty() ? "" : ":" + port) + "/" + database;
  }

  private static DatabaseAddress parse(
      String setting,
      String example,
      String url,
      @Nullable String user,
      @Nullable String password) {
    Matcher parts = JDBC_URL.matcher(url);
    WrongSetting.unless(
        parts.matches() && Driver.parseURL(parts.group(1), null) != null,
        setting,
        "must look like " + example);
    Map<String, String> properties = parameters(requireNonNullElse(parts.group(2), ""));
    properties.putIfAbsent("user", requireNonNullElse(user, "terse"));
    properties.putIfAbsent("password", requireNonNullElse(password, ""));
    LibpqParameters.translate(properties);
    return new DatabaseAddress(setting, parts.group(1), properties);
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      parameters.put(pair[0], pair.length == 1 ? "" : Percent.decode(pair[1].replace('+', ' ')));
    }
    parameters.remove("");
    return parameters;
  }

  private static @Nullable String decode(@Nullable String text) {
    return text == null ? null : Percent.decode(text);
  }

  /** Leaves out the properties, which hold the password. */
  @Override
  public String toString() {
    return url.replaceFirst("^jdbc:postgresql:(//)?", "");
  }
}
