package dev.terse.report;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.host.Domain;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.RequestMemory;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Stores each domain's logo. Only its pixels are kept, and nothing else of the uploaded file. */
@Component
public record Logos(JdbcTemplate sql, Audit audit, RequestMemory memory) {
  public boolean has(Domain domain) {
    return !sql.queryForList("select from logo where domain_id = ?", domain.id()).isEmpty();
  }

  /** The caller has reserved {@linkplain Logo#HEAP_BYTES its memory}. */
  Optional<Logo> find(int domainId) {
    return sql
        .query("select png from logo where domain_id = ?", (row, n) -> row.getBytes(1), domainId)
        .stream()
        .findAny()
        .map(png -> Logo.read(png, bytes -> {}));
  }

  void put(Caller caller, Domain domain, InputStream body) throws IOException {
    memory.reserve(2L * Logo.MAX_BYTES);
    byte[] file = body.readNBytes(Logo.MAX_BYTES + 1);
    if (file.length > Logo.MAX_BYTES) {
      throw new Problem(ProblemType.TOO_LARGE, "The logo is larger than 2 MiB.");
    }
    byte[] png = Logo.read(file, memory::reserve).png();
    String upsert =
        """
        insert into logo select id, ? from domain where id = ? for key share
        on conflict (domain_id) do update set png = excluded.png
        """;
    BooleanSupplier write = () -> sql.update(upsert, png, domain.id()) > 0;
    audit.recordIf(caller, Audit.Action.DOMAIN_UPDATED, domain.host() + " has a new logo", write);
  }

  void delete(Caller caller, Domain domain) {
    if (!audit.recordIf(
        caller,
        Audit.Action.DOMAIN_UPDATED,
        domain.host() + " no longer has a logo",
        () -> sql.update("delete from logo where domain_id = ?", domain.id()) > 0)) {
      throw new Problem(ProblemType.NOT_FOUND, "This domain has no logo.");
    }
  }
}
