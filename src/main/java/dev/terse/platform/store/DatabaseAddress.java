package dev.terse.platform.store;

import static java.util.Objects.requireNonNullElse;

import dev.terse.destination.Percent;
import dev.terse.platform.configuration.WrongSetting;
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
    String place = parts.group(3).contains("/") ? parts.group(3) : parts.group(3) + "/";
    return parse(
        "DATABASE_URL",
        example,
        "jdbc:postgresql://" + place + requireNonNullElse(parts.group(4), "").replace("+", "%2B"),
        decode(parts.group(1)),
        decode(parts.group(2)));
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
    Map<String, String> properties = new HashMap<>();
    properties.put("user", requireNonNullElse(user, "terse"));
    properties.put("password", requireNonNullElse(password, ""));
    for (String parameter : requireNonNullElse(parts.group(2), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      properties.put(pair[0], pair.length == 1 ? "" : Percent.decode(pair[1].replace('+', ' ')));
    }
    properties.remove("");
    return new DatabaseAddress(setting, parts.group(1), properties);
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
