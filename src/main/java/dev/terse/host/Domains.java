package dev.terse.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import dev.terse.destination.Percent;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.Site;
import dev.terse.platform.store.ChangeLog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The domains, as each node holds them in memory. */
@Component
public final class Domains {

  private final Site site;
  private volatile Known known = new Known(Map.of(), Map.of());

  /** The default domain stands in {@code byHost} under every host that the base URL has had. */
  private record Known(Map<Integer, Domain> byId, Map<String, Domain> byHost) {}

  Domains(JdbcTemplate sql, Site site, ChangeLog changes) {
    this.site = site;
    String baseHost = site.base().hostName();
    WrongSetting.unless(
        sql.queryForList("select id from domain where host = ?", baseHost).isEmpty(),
        "TERSE_BASE_URL",
        "names a registered domain, whose links the default domain's would hide");
    if (site.isConfigured()) {
      sql.update("insert into base_host values (?) on conflict do nothing", baseHost);
    }
    changes.mirror(ChangeLog.Topic.DOMAINS, this::reload);
  }

  private void reload(JdbcTemplate sql) {
    Map<Integer, Domain> byId = new TreeMap<>();
    Map<String, Domain> byHost = new HashMap<>();
    sql.query(
        "select * from domain",
        row -> {
          String host = requireNonNullElse(row.getString("host"), site.base().hostName());
          String root = row.getString("root_url");
          Domain domain =
              new Domain(
                  row.getInt("id"),
                  host,
                  root,
                  row.getString("not_found_url"),
                  row.getString("expired_url"));
          byId.put(domain.id(), domain);
          byHost.put(host, domain);
        });
    for (String host : sql.queryForList("select host from base_host", String.class)) {
      byHost.putIfAbsent(host, byId.get(Domain.DEFAULT_ID));
    }
    known = new Known(byId, byHost);
  }

  public List<Domain> all() {
    return List.copyOf(known.byId().values());
  }

  public Domain byId(int id) {
    if (!known.byId().containsKey(id)) {
      // Another node registered it a moment ago.
      throw Problem.busy();
    }
    return requireNonNull(known.byId().get(id));
  }

  /** The domain that answers visits to a host. */
  public Domain serving(String host) {
    Domain domain = known.byHost().get(host);
    return domain == null ? byId(Domain.DEFAULT_ID) : domain;
  }

  /** The domain that a request names, or the default one if it names none. */
  public Domain named(@Nullable String name) {
    if (name == null || name.isEmpty()) {
      return byId(Domain.DEFAULT_ID);
    }
    return find(name)
        .orElseThrow(() -> Problem.invalid("domain", "is not one of the registered domains"));
  }

  /** Finds a domain by its host, which may have a port as it does in short URLs. */
  public Optional<Domain> find(String name) {
    return Optional.ofNullable(
        known.byHost().get(HostName.of("domain", name.replaceFirst(":\\d+$", ""))));
  }

  /** The address comes from the settings, and never from a request's {@code Host}. */
  public String shortUrl(ShortCode code) {
    int domainId = code.domainId();
    Destination base = site.base();
    String port = base.port() < 0 ? "" : ":" + base.port();
    String root =
        domainId == Domain.DEFAULT_ID
            ? site.url()
            : base.scheme() + "://" + byId(domainId).host() + port;
    return root + "/" + Percent.PATH.encode(code.text());
  }

  /**
   * The code in one of this instance's short URLs, which may lack its scheme. Returns null for any
   * other text.
   */
  public @Nullable ShortCode codeIn(String text) {
    try {
      Destination url =
          new DestinationParser(List.of())
              .parse(text.contains("://") ? text : site.base().scheme() + "://" + text);
      String path = ownPath(url);
      return path == null
          ? null
          : ShortCode.ofPath(serving(url.hostName()).id(), path.replaceFirst("\\+$", ""));
    } catch (IllegalArgumentException notAUrl) {
      return null;
    }
  }

  /** The path below this instance's root that a URL leads to, or null if it leads elsewhere. */
  @Nullable String ownPath(Destination url) {
    Destination base = site.base();
    Domain domain = known.byHost().get(url.hostName());
    boolean loopback = Site.isLoopback(base.host()) && Site.isLoopback(url.hostName());
    if (!url.isWeb()
        || (domain == null && !loopback)
        || (url.port() != base.port() && (loopback || url.port() >= 0))) {
      return null;
    }
    if (domain != null && !domain.isDefault()) {
      return url.path();
    }
    String path = url.path().equals(site.path()) ? site.path() + "/" : url.path();
    return path.startsWith(site.path() + "/") ? site.relative(path) : null;
  }
}
