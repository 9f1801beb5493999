package dev.terse.link;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.host.BlockedHosts;
import dev.terse.host.Domains;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.RequestMemory;
import dev.terse.platform.store.Digest;
import dev.terse.platform.store.Times;
import jakarta.persistence.EntityManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** Reads stored links, and shows them as far as a caller may see them. */
@Repository
public class Links {
  /** The heap that a loaded link takes with its view, as an expression on its row. */
  public static final String BYTES =
      """
      (1700 + 2 * (octet_length(url) + coalesce(octet_length(title), 0) + coalesce(octet_length(words), 0)
        + pg_column_size(tags || '{}'::text[]) + coalesce(octet_length(expired_url), 0) + coalesce(octet_length(split), 0)
        + coalesce(octet_length(external_id), 0))
        + 12 * (coalesce(octet_length(rules), 0) + coalesce(octet_length(added_codes), 0)))
      """;

  private static final String SUMMARY =
      """
      id, domain_id, code, owner, password_hash, deleted, disabled, starts_at, expires_at, %s as protected, %s as bytes, split is not null or rules is not null as varies,
      encode(substr(sha256(convert_to(url, 'UTF8')), 1, 16), 'hex')::uuid as url
      """
          .formatted(LinkSettings.PROTECTED, BYTES);

  private final EntityManager jpa;
  private final JdbcTemplate sql;
  private final Domains domains;
  private final BlockedHosts blocked;
  private final ThisCell cell;
  private final Clock clock;
  private final RequestMemory memory;

  /**
   * Enough of a link to recognise it. It is small, however long the destination is.
   *
   * @param url the destination's {@link Digest#shortened} digest
   * @param open whether anybody can learn the destination now, by visiting the link
   * @param bytes the heap that the whole link would take
   */
  public record Summary(
      long id,
      ShortCode code,
      String owner,
      boolean deleted,
      UUID url,
      boolean open,
      int bytes,
      @Nullable String passwordHash) {}

  Links(
      EntityManager jpa,
      JdbcTemplate sql,
      Domains domains,
      BlockedHosts blocked,
      ThisCell cell,
      Clock clock,
      RequestMemory memory) {
    this.memory = memory;
    this.jpa = jpa;
    this.sql = sql;
    this.domains = domains;
    this.blocked = blocked;
    this.cell = cell;
    this.clock = clock;
  }

  /**
   * Returns the link with this code. A link that is out of the caller's reach counts as not found.
   */
  public Link get(Caller caller, @Nullable String domain, String code) {
    return reachable(caller, jpa.find(Link.class, idOf(domain, code)));
  }

  public LinkView view(Link link, Caller caller) {
    return view(link, caller, null);
  }

  /** Also gives the HTTP status of one item in a bulk answer. */
  public LinkView view(Link link, Caller caller, @Nullable Integer status) {
    return LinkView.of(link, caller, status, domains, stateOf(link, clock.millis()));
  }

  public LinkState stateOf(Link link, long now) {
    LinkSettings settings = link.settings();
    return LinkState.stored(
            link.isDeleted(), settings.disabled(), settings.maxVisits(), link.visits())
        .at(
            now,
            LinkState.millis(settings.startsAt(), 0),
            LinkState.millis(settings.expiresAt(), Long.MAX_VALUE),
            blocked.blocksAny(settings.urls().stream().map(Destination::hostNameOf).toList()));
  }

  public Map<UUID, Link> byReuseKey(Collection<UUID> keys) {
    return where("reuseKey", keys).collect(Collectors.toMap(Link::reuseKey, link -> link));
  }

  /** Loads links for the current request, once it has reserved their memory. */
  public Map<Long, Link> byId(Collection<Long> ids) {
    memory.reserve(summariesById(ids).values().stream().mapToLong(Summary::bytes).sum());
    return load(ids);
  }

  /**
   * Loads one page of links. The caller has reserved {@linkplain RequestMemory#PAGE_BYTES its
   * memory}.
   */
  public List<Link> page(List<Long> ids) {
    Map<Long, Link> found = load(ids);
    return ids.stream().map(id -> requireNonNull(found.get(id))).toList();
  }

  /**
   * The leading IDs whose links fit in {@linkplain RequestMemory#PAGE_BYTES one page} of memory.
   */
  public List<Long> firstPage(List<Long> ids) {
    Map<Long, Integer> bytes = new HashMap<>();
    sql.query(
        "select id, " + BYTES + " from link where id = any (?)",
        row -> {
          bytes.put(row.getLong(1), row.getInt(2));
        },
        (Object) ids.toArray(Long[]::new));
    return RequestMemory.firstPage(ids, id -> bytes.getOrDefault(id, 0));
  }

  /**
   * The ID of the link that each code names in the API, for those that are within the caller's
   * reach.
   */
  public Map<ShortCode, Long> idsOf(Caller caller, List<ShortCode> codes) {
    Map<ShortCode.Key, Long> found =
        CodeLookup.all(
            sql,
            codes.stream().flatMap(code -> code.apiKeys().stream()),
            "id, owner, erased",
            (row, n) ->
                caller.reaches(row.getString("owner")) && !row.getBoolean("erased")
                    ? row.getLong("id")
                    : 0);
    Map<ShortCode, Long> ids = new HashMap<>();
    for (ShortCode code : codes) {
      code.apiKeys().stream()
          .map(found::get)
          .filter(Objects::nonNull)
          .findFirst()
          .filter(id -> id != 0)
          .ifPresent(id -> ids.put(code, id));
    }
    return ids;
  }

  private Map<Long, Link> load(Collection<Long> ids) {
    return where("id", ids).collect(Collectors.toMap(Link::id, link -> link));
  }

  public Map<ShortCode.Key, Summary> summaries(Stream<ShortCode.Key> keys) {
    return CodeLookup.all(sql, keys, SUMMARY, this::summary);
  }

  public Map<Long, Summary> summariesById(Collection<Long> ids) {
    return summariesWhere("id", Long.class, ids.toArray(Long[]::new));
  }

  public Map<UUID, Summary> summariesByReuseKey(Collection<UUID> keys) {
    return summariesWhere("reuse_key", UUID.class, keys.toArray(UUID[]::new));
  }

  private long idOf(@Nullable String domain, String code) {
    cell.requireOwn("code", code);
    Long id = idOf(new ShortCode(domains.named(domain).id(), code));
    if (id == null) {
      throw notFound();
    }
    return id;
  }

  public boolean leadsTo(ShortCode code, Link link) {
    return Objects.equals(idOf(code), link.id());
  }

  private @Nullable Long idOf(ShortCode code) {
    return CodeLookup.first(sql, code.apiKeys(), "id", (row, n) -> row.getLong(1));
  }

  /** Loads links, and locks them until the current transaction ends. */
  public List<Link> lock(List<Long> ids) {
    sql.queryForList(
        "select id from link where id = any (?) order by id for update",
        (Object) ids.toArray(Long[]::new));
    return page(ids);
  }

  /**
   * Stores the changes to loaded links. The only unique value that an edit can change is the
   * external ID.
   */
  public void flush() {
    try {
      jpa.flush();
    } catch (org.hibernate.exception.ConstraintViolationException refused) {
      throw LateIndexes.EXTERNAL_IDS.equals(refused.getConstraintName())
          ? ExternalId.taken()
          : refused;
    }
  }

  /** Lets go of the links that the transaction has loaded and stored so far. */
  public void forget() {
    jpa.clear();
  }

  static Link reachable(Caller caller, Link link) {
    if (!caller.reaches(link.settings().owner())) {
      throw notFound();
    }
    if (link.isErased()) {
      throw new Problem(ProblemType.GONE, "This link was erased.");
    }
    return link;
  }

  public static Link editable(Caller caller, Link link) {
    if (!caller.manages(reachable(caller, link).settings().owner())) {
      throw new Problem(
          ProblemType.FORBIDDEN,
          "This link belongs to another owner. Only they, a manager or an admin can change it.");
    }
    return link;
  }

  private Stream<Link> where(String attribute, Collection<?> values) {
    String query = "from Link where " + attribute + " in :values";
    return values.isEmpty()
        ? Stream.empty()
        : jpa
            .createQuery(query, Link.class)
            .setParameter("values", values)
            .getResultList()
            .stream();
  }

  private <K> Map<K, Summary> summariesWhere(String column, Class<K> type, K[] values) {
    Map<K, Summary> found = new HashMap<>();
    sql.query(
        "select %1$s, %2$s from link where %1$s = any (?)".formatted(column, SUMMARY),
        row -> {
          found.put(row.getObject(1, type), summary(row, 0));
        },
        (Object) values);
    return found;
  }

  private Summary summary(ResultSet row, int rowNumber) throws SQLException {
    ShortCode code = new ShortCode(row.getInt("domain_id"), row.getString("code"));
    LinkState state =
        LinkState.stored(row.getBoolean("deleted"), row.getBoolean("disabled"), null, 0)
            .at(
                clock.millis(),
                LinkState.millis(Times.read(row, "starts_at"), 0),
                LinkState.millis(Times.read(row, "expires_at"), Long.MAX_VALUE),
                false);
    boolean open =
        state == LinkState.ACTIVE && !row.getBoolean("protected") && !row.getBoolean("varies");
    return new Summary(
        row.getLong("id"),
        code,
        row.getString("owner"),
        row.getBoolean("deleted"),
        row.getObject("url", UUID.class),
        open,
        row.getInt("bytes"),
        row.getString("password_hash"));
  }

  public static Problem notFound() {
    return new Problem(ProblemType.NOT_FOUND, "There is no link with this code on this domain.");
  }
}
