package dev.terse.domain;

import dev.terse.code.Reserved;
import dev.terse.destination.Destination;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.store.Change;
import dev.terse.store.ChangeLog;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Registers, changes and removes domains. */
@Component
public final class DomainRegistry {
  private static final int MAX_DOMAINS = 1000;

  private final JdbcTemplate sql;
  private final TransactionTemplate transaction;
  private final ChangeLog changes;
  private final Domains domains;
  private final Destinations destinations;

  /** A request for a domain. */
  public record NewDomain(
      @Schema(example = "go.example", requiredMode = Schema.RequiredMode.REQUIRED)
          @Nullable String host,
      @Schema(example = "https://example.com/") @Nullable String rootUrl,
      @Schema(example = "https://example.com/not-found") @Nullable String notFoundUrl) {}

  /** Where a domain's root and its unknown codes lead. */
  public record Fallbacks(
      @Schema(example = "https://example.com/", nullable = true) @Nullable String rootUrl,
      @Schema(nullable = true) @Nullable String notFoundUrl) {}

  DomainRegistry(
      JdbcTemplate sql,
      TransactionTemplate transaction,
      ChangeLog changes,
      Domains domains,
      Destinations destinations) {
    this.sql = sql;
    this.transaction = transaction;
    this.changes = changes;
    this.domains = domains;
    this.destinations = destinations;
  }

  public Domain get(String host) {
    return domains
        .find(host)
        .orElseThrow(() -> new Problem(ProblemType.NOT_FOUND, "There is no such domain."));
  }

  public Domain register(NewDomain request) {
    String host = HostName.of("host", request.host());
    if (domains.all().size() > MAX_DOMAINS) {
      throw new Problem(ProblemType.CONFLICT, "There are 1,000 domains already.");
    }
    change(
        () -> {
          boolean wasBase =
              !sql.queryForList("select host from base_host where host = ?", host).isEmpty();
          if (host.equals(domains.named(null).host())
              || (wasBase && holdsLinks(Domain.DEFAULT_ID))) {
            throw new Problem(
                ProblemType.CONFLICT,
                "host",
                "is or was the base URL's, and serves the default domain's links");
          }
          if (sql.update(
                  "insert into domain (host, root_url, not_found_url) values (?, ?, ?) on conflict"
                      + " do nothing",
                  host,
                  fallback("rootUrl", request.rootUrl(), host),
                  fallback("notFoundUrl", request.notFoundUrl(), host))
              == 0) {
            throw new Problem(ProblemType.CONFLICT, "host", "is registered already");
          }
        });
    return get(host);
  }

  /** Applies a merge patch of {@link Fallbacks}. */
  public Domain edit(String host, JsonNode patch) {
    Domain domain = get(host);
    Fallbacks given = Json.bind(patch, Fallbacks.class);
    change(
        () ->
            sql.update(
                """
                update domain set root_url = case when ? then ? else root_url end,
                  not_found_url = case when ? then ? else not_found_url end
                where id = ?
                """,
                patch.has("rootUrl"),
                fallback("rootUrl", given.rootUrl(), domain.host()),
                patch.has("notFoundUrl"),
                fallback("notFoundUrl", given.notFoundUrl(), domain.host()),
                domain.id()));
    return get(host);
  }

  public void remove(String host) {
    Domain domain = get(host);
    change(
        () -> {
          // Deleting first waits for any new link that has taken hold of the row.
          sql.update("delete from domain where id = ?", domain.id());
          if (domain.isDefault() || holdsLinks(domain.id())) {
            throw new Problem(
                ProblemType.CONFLICT,
                "The default domain, and one that has ever held a link, cannot be removed.");
          }
        });
  }

  /** Keeps a domain from being removed until the current transaction ends. */
  public void hold(int id) {
    if (id != Domain.DEFAULT_ID
        && sql.queryForList("select id from domain where id = ? for key share", id).isEmpty()) {
      throw Problem.invalid("domain", "has just been removed");
    }
  }

  private boolean holdsLinks(int id) {
    return !sql.queryForList(
            "select id from link where domain_id = ? order by created_at limit 1", id)
        .isEmpty();
  }

  private @Nullable String fallback(String field, @Nullable String url, String host) {
    if (url == null) {
      return null;
    }
    Destination destination = destinations.accept(field, url);
    String own = domains.ownPath(destination);
    if (own == null
        ? destination.hostName().equals(host) && domains.find(host).isEmpty()
        : !Reserved.path(own)) {
      throw Problem.invalid(field, "leads back to this instance");
    }
    return destination.href();
  }

  private void change(Runnable work) {
    transaction.executeWithoutResult(
        status -> {
          work.run();
          changes.record(Change.Topic.DOMAINS, "");
        });
  }
}
