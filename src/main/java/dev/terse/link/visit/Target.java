package dev.terse.link.visit;

import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.host.BlockedHosts;
import dev.terse.link.Code;
import dev.terse.link.settings.Destinations;
import dev.terse.link.settings.JsonColumn;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import dev.terse.link.settings.Passwords;
import dev.terse.platform.store.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * What a visit needs to know about a link, as one of its codes reaches it. Times are milliseconds
 * since 1970.
 *
 * @param codeNumber the position of this code among the link's
 * @param firstCode the link's first code with its domain, or null if this is that code
 * @param destinations none if the link is gone, so that no cache holds a destination that it cannot
 *     serve
 * @param hosts those of all its URLs
 * @param digests what statistics store for each destination; none while the link has only ever had
 *     one
 * @param below null unless it forwards paths
 * @param limited whether it has {@code maxVisits}, which only PostgreSQL can count
 */
public record Target(
    long linkId,
    String code,
    int codeNumber,
    @Nullable String firstCode,
    LinkState stored,
    Destinations destinations,
    List<String> hosts,
    List<Long> digests,
    @Nullable String expiredUrl,
    int status,
    boolean forwardQuery,
    @Nullable CodesBelow below,
    boolean confirm,
    long startsAt,
    long expiresAt,
    boolean isProtected,
    boolean limited,
    @Nullable String passwordHash) {
  /** The columns that {@link #reader} needs, apart from {@code visits}. */
  static final String COLUMNS =
      """
      id, key_domain, key_code, domain_id, code, added_codes, url, rules, split, expired_url, redirect_status, forward_query,
      forward_path, confirm, starts_at, expires_at, password_hash, deleted, disabled, max_visits, %s as protected,
      reuse_key is null and exists (select from link_event where link_id = link.id offset 0) as edited
      """
          .formatted(LinkSettings.PROTECTED);

  /**
   * Reads a row. It returns a function, so that the query for the codes below runs after the row's
   * has ended.
   */
  static Function<JdbcTemplate, Target> reader(ResultSet row, int rowNumber) throws SQLException {
    Target target = read(row);
    ShortCode code = new ShortCode(row.getInt("key_domain"), target.code);
    return row.getBoolean("forward_path")
        ? sql -> target.forwarding(CodesBelow.read(sql, code))
        : sql -> target;
  }

  private static Target read(ResultSet row) throws SQLException {
    Integer maxVisits = row.getObject("max_visits", Integer.class);
    LinkState stored =
        LinkState.stored(
            row.getBoolean("deleted"), row.getBoolean("disabled"), maxVisits, row.getInt("visits"));
    boolean takenDown = stored.isGone() && !stored.hasRunOut();
    Destinations destinations =
        takenDown
            ? Destinations.NONE
            : new Destinations(
                row.getString("url"),
                JsonColumn.Rules.COLUMN.convertToEntityAttribute(row.getString("rules")),
                JsonColumn.Split.COLUMN.convertToEntityAttribute(row.getString("split")));
    String expiredUrl = takenDown ? null : row.getString("expired_url");
    ShortCode code = new ShortCode(row.getInt("key_domain"), row.getString("key_code"));
    ShortCode first = new ShortCode(row.getInt("domain_id"), row.getString("code"));
    int number =
        code.equals(first)
            ? 0
            : 1
                + Code.Column.CODES.convertToEntityAttribute(row.getString("added_codes")).stream()
                    .map(Code::shortCode)
                    .toList()
                    .indexOf(code);
    return new Target(
        row.getLong("id"),
        code.text(),
        number,
        number == 0 ? null : first.toString(),
        stored,
        stored.isGone() ? Destinations.NONE : destinations,
        List.copyOf(
            Stream.concat(destinations.all().stream(), Stream.ofNullable(expiredUrl))
                .map(Destination::hostNameOf)
                .distinct()
                .toList()),
        !stored.isGone() && (destinations.vary() || row.getBoolean("edited"))
            ? destinations.digests()
            : List.of(),
        expiredUrl,
        row.getInt("redirect_status"),
        row.getBoolean("forward_query"),
        null,
        row.getBoolean("confirm"),
        LinkState.millis(Times.read(row, "starts_at"), 0),
        LinkState.millis(Times.read(row, "expires_at"), Long.MAX_VALUE),
        row.getBoolean("protected"),
        maxVisits != null,
        stored.isGone() ? null : row.getString("password_hash"));
  }

  private Target forwarding(CodesBelow codes) {
    return new Target(
        linkId,
        code,
        codeNumber,
        firstCode,
        stored,
        destinations,
        hosts,
        digests,
        expiredUrl,
        status,
        forwardQuery,
        codes,
        confirm,
        startsAt,
        expiresAt,
        isProtected,
        limited,
        passwordHash);
  }

  public boolean isGone(long now, BlockedHosts blocked) {
    return state(now, blocked).isGone();
  }

  /** Whether it is gone only because it has expired or is used up. */
  public boolean hasRunOut(long now, BlockedHosts blocked) {
    return state(now, blocked).hasRunOut();
  }

  private LinkState state(long now, BlockedHosts blocked) {
    return stored.at(now, startsAt, expiresAt, blocked.blocksAny(hosts));
  }

  /** Whether a visitor may have to send a form first. */
  public boolean guarded() {
    return isProtected || confirm;
  }

  public boolean opensWith(String password) {
    return passwordHash == null || Passwords.matches(password, passwordHash);
  }

  /** Roughly the bytes that it takes in a cache, with its key. */
  public int weight() {
    return 350
        + Stream.of(
                destinations.all().stream(),
                hosts.stream(),
                Stream.ofNullable(expiredUrl),
                Stream.ofNullable(firstCode))
            .flatMap(texts -> texts)
            .mapToInt(text -> 50 + text.length())
            .sum()
        + destinations.rules().stream().mapToInt(rule -> rule.when().weight()).sum()
        + (below == null ? 0 : below.weight());
  }

  public boolean forwardsPath() {
    return below != null;
  }

  /**
   * Whether another link's code, which lies under this one, may answer a path.
   *
   * @param between the path's leading codes that are longer than this one
   */
  public boolean mayYield(ShortCode path, List<ShortCode> between) {
    return below != null && below.mayTake(path, between);
  }
}
