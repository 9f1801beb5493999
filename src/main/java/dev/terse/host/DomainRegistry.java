package dev.terse.host;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.code.CodeRules;
import dev.terse.destination.Destination;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.ChangeLog;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Registers, changes and removes domains. */
@Component
public record DomainRegistry(
    JdbcTemplate sql,
    TransactionTemplate transaction,
    ChangeLog changes,
    Domains domains,
    DestinationPolicy destinations,
    Usage usage,
    Audit audit) {
  private static final int MAX_DOMAINS = 1000;

  /** Every node keeps all fallbacks in memory. */
  private static final int MAX_FALLBACK_BYTES = 4 << 20;

  /** What the registry must ask the owner of links. */
  public interface Usage {
    boolean holdsLinks(int domainId);
  }

  /** A request for a domain. */
  public record NewDomain(
      @Schema(example = "go.example", requiredMode = Schema.RequiredMode.REQUIRED)
          @Nullable String host,
      @Schema(example = "https://example.com/") @Nullable String rootUrl,
      @Schema(example = "https://example.com/not-found") @Nullable String notFoundUrl,
      @Schema(example = "https://example.com/sorry") @Nullable String expiredUrl) {}

  /** Where a domain's root, its unknown codes and its expired links lead. */
  public record Fallbacks(
      @Schema(example = "https://example.com/", nullable = true) @Nullable String rootUrl,
      @Schema(nullable = true) @Nullable String notFoundUrl,
      @Schema(nullable = true) @Nullable String expiredUrl) {}

  public Domain get(String host) {
    return domains
        .find(host)
        .orElseThrow(() -> new Problem(ProblemType.NOT_FOUND, "There is no such domain."));
  }

  public Domain register(Caller caller, NewDomain request) {
    String host = HostName.of("host", request.host());
    if (domains.all().size() > MAX_DOMAINS) {
      throw new Problem(ProblemType.CONFLICT, "There are 1,000 domains already.");
    }
    boolean wasBase =
        !sql.queryForList("select host from base_host where host = ?", host).isEmpty();
    if (host.equals(domains.named(null).host())
        || (wasBase && usage.holdsLinks(Domain.DEFAULT_ID))) {
      throw new Problem(
          ProblemType.CONFLICT,
          "host",
          "is or was the base URL's, and serves the default domain's links");
    }
    String root = fallback("rootUrl", request.rootUrl(), host);
    String notFound = fallback("notFoundUrl", request.notFoundUrl(), host);
    String expired = fallback("expiredUrl", request.expiredUrl(), host);
    String insert =
        """
        insert into domain (host, root_url, not_found_url, expired_url)
        values (?, ?, ?, ?) on conflict do nothing
        """;
    if (!audit.recordIf(
        caller,
        Audit.Action.DOMAIN_CREATED,
        host,
        () -> changes.write(ChangeLog.Topic.DOMAINS, insert, host, root, notFound, expired))) {
      throw new Problem(ProblemType.CONFLICT, "host", "is registered already");
    }
    return get(host);
  }

  /**
   * Changes the fallbacks whose names pass the test, and keeps the others. A refusal does not spoil
   * the caller's transaction.
   */
  public Domain edit(Caller caller, String host, Fallbacks given, Predicate<String> changed) {
    Domain domain = get(host);
    Object[] values = {
      changed.test("rootUrl"), fallback("rootUrl", given.rootUrl(), domain.host()),
      changed.test("notFoundUrl"), fallback("notFoundUrl", given.notFoundUrl(), domain.host()),
      changed.test("expiredUrl"), fallback("expiredUrl", given.expiredUrl(), domain.host()),
      domain.id()
    };
    String update =
        """
        update domain set root_url = case when ? then ? else root_url end,
          not_found_url = case when ? then ? else not_found_url end,
          expired_url = case when ? then ? else expired_url end
        where id = ?
        """;
    audit.recordIf(
        caller,
        Audit.Action.DOMAIN_UPDATED,
        domain.host(),
        () -> changes.write(ChangeLog.Topic.DOMAINS, update, values));
    return get(host);
  }

  public void remove(Caller caller, String host) {
    Domain domain = get(host);
    transaction.executeWithoutResult(
        status -> {
          // Delete first, to wait for any transaction that is adding a link to this domain.
          sql.update("delete from domain where id = ?", domain.id());
          if (domain.isDefault() || usage.holdsLinks(domain.id())) {
            throw new Problem(
                ProblemType.CONFLICT,
                "The default domain, and one that has ever held a link, cannot be removed.");
          }
          audit.record(caller, Audit.Action.DOMAIN_REMOVED, domain.host());
          changes.record(ChangeLog.Topic.DOMAINS, List.of(""));
        });
  }

  /** Keeps a domain from being removed until the current transaction ends. */
  public void hold(int id) {
    if (id != Domain.DEFAULT_ID
        && sql.queryForList("select id from domain where id = ? for key share", id).isEmpty()) {
      throw Problem.invalid("domain", "has just been removed");
    }
  }

  private @Nullable String fallback(String field, @Nullable String url, String host) {
    if (url == null) {
      return null;
    }
    Destination destination = destinations.accept(field, url);
    String own = domains.ownPath(destination);
    if (own == null
        ? destination.hostName().equals(host) && domains.find(host).isEmpty()
        : CodeRules.isVisitPath(own)) {
      throw Problem.invalid(field, "leads back to this instance");
    }
    int stored =
        domains.all().stream()
            .flatMap(
                domain -> Stream.of(domain.rootUrl(), domain.notFoundUrl(), domain.expiredUrl()))
            .filter(Objects::nonNull)
            .mapToInt(String::length)
            .sum();
    if (stored + destination.href().length() > MAX_FALLBACK_BYTES) {
      throw new Problem(
          ProblemType.CONFLICT,
          field,
          "does not fit, since the fallbacks of all domains may have 4 MiB together");
    }
    return destination.href();
  }
}
