package dev.terse.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * The files by which a domain tells Apple and Google which apps may open its links, and its
 * security.txt.
 */
@Component
public record WellKnownFiles(JdbcTemplate sql, Audit audit) {
  public static final List<String> NAMES =
      List.of("apple-app-site-association", "assetlinks.json", "security.txt");
  public static final int MAX_BYTES = 128 << 10;

  static boolean isJson(String name) {
    return !name.endsWith(".txt");
  }

  public Optional<String> find(Domain domain, String name) {
    return sql
        .query(
            "select content from well_known where domain_id = ? and name = ?",
            (row, n) -> new String(row.getBytes(1), UTF_8),
            domain.id(),
            known(name))
        .stream()
        .findAny();
  }

  public void put(Caller caller, Domain domain, String name, String content) {
    byte[] bytes = content.getBytes(UTF_8);
    if (bytes.length > MAX_BYTES) {
      throw tooLarge(name);
    }
    if (isJson(known(name))) {
      checkJson(name, content);
    }
    String upsert =
        """
        insert into well_known select id, ?, ? from domain where id = ? for key share
        on conflict (domain_id, name) do update set content = excluded.content
        """;
    BooleanSupplier write = () -> sql.update(upsert, name, bytes, domain.id()) > 0;
    audit.recordIf(
        caller, Audit.Action.DOMAIN_UPDATED, domain.host() + " has a new " + name, write);
  }

  /** Returns whether there was such a file. */
  public boolean delete(Caller caller, Domain domain, String name) {
    return audit.recordIf(
        caller,
        Audit.Action.DOMAIN_UPDATED,
        domain.host() + " no longer has " + known(name),
        () ->
            sql.update("delete from well_known where domain_id = ? and name = ?", domain.id(), name)
                > 0);
  }

  static Problem tooLarge(String name) {
    return new Problem(ProblemType.TOO_LARGE, known(name), "is larger than 128 KiB");
  }

  private static String known(String name) {
    if (!NAMES.contains(name)) {
      throw new Problem(
          ProblemType.NOT_FOUND,
          "The files that a domain can have are " + String.join(", ", NAMES) + ".");
    }
    return name;
  }

  /** Phones ignore a broken file without a word, so it is refused here. */
  private static void checkJson(String name, String content) {
    try (JsonParser in = JsonMapper.shared().createParser(content)) {
      JsonToken first = in.nextToken();
      if (first == null || !first.isStructStart() || in.skipChildren().nextToken() != null) {
        throw Problem.invalid(name, "must be one JSON object or array");
      }
    } catch (JacksonException broken) {
      throw Problem.invalid(
          name,
          "is not valid JSON"
              + (broken.getLocation() == null
                  ? ""
                  : " at line " + broken.getLocation().getLineNr()));
    }
  }
}
