package dev.terse.report;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.host.Domain;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.RequestMemory;
import dev.terse.platform.store.ChangeLog;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Stores each domain's logo. Only its pixels are kept, and nothing else of the uploaded file. */
@Component
public record Logos(JdbcTemplate sql, ChangeLog changes, Audit audit, RequestMemory memory) {
  /** The caller has reserved {@linkplain Logo#HEAP_BYTES its memory}. */
  Optional<Logo> find(int domainId) {
    return png(domainId).map(png -> Logo.read(png, bytes -> {}));
  }

  /** The stored file, for a page. */
  byte[] file(Domain domain) {
    String size = "select coalesce(sum(length(png)), 0) from logo where domain_id = ?";
    // The driver reads it as hexadecimal text first.
    memory.reserve(3 * requireNonNull(sql.queryForObject(size, Long.class, domain.id())));
    return png(domain.id()).orElseThrow(Logos::none);
  }

  private Optional<byte[]> png(int domainId) {
    String query = "select png from logo where domain_id = ?";
    return sql.query(query, (row, n) -> row.getBytes(1), domainId).stream().findAny();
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
    BooleanSupplier write = () -> changes.write(ChangeLog.Topic.DOMAINS, upsert, png, domain.id());
    audit.recordIf(caller, Audit.Action.DOMAIN_UPDATED, domain.host() + " has a new logo", write);
  }

  void delete(Caller caller, Domain domain) {
    if (!audit.recordIf(
        caller,
        Audit.Action.DOMAIN_UPDATED,
        domain.host() + " no longer has a logo",
        () ->
            changes.write(
                ChangeLog.Topic.DOMAINS, "delete from logo where domain_id = ?", domain.id()))) {
      throw none();
    }
  }

  private static Problem none() {
    return new Problem(ProblemType.NOT_FOUND, "This domain has no logo.");
  }
}
