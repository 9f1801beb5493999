package dev.terse.link;

import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkState;
import dev.terse.platform.http.YourlsPath;
import dev.terse.platform.store.LateIndexes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Finds an owner's first link to a URL, whatever its code and title. Only YOURLS's protocol asks
 * for that, so only a server that speaks it pays for the index.
 */
@Component
public record OldestLinks(JdbcClient sql, Links links, YourlsPath yourls)
    implements LateIndexes.Source {
  /** A URL may be too long for an index, so the index has a hash. */
  private static final String HASH = "hashtextextended(owner || ' ' || url, domain_id)";

  /** With rules or a split, a link leads elsewhere too. */
  private static final String OPEN =
      "not deleted and not %s and rules is null and split is null"
          .formatted(LinkSettings.PROTECTED);

  /**
   * The "case" keeps PostgreSQL from expecting one row, for which it would sort all that it finds.
   */
  private static final String OLDEST =
      """
      select id from link l
      where %s = hashtextextended(:owner || ' ' || :url, :domain) and %s
        and case when owner = :owner and url = :url and domain_id = :domain and %s then true end
      order by created_at, id limit 1
      """
          .formatted(HASH, OPEN, LinkState.ACTIVE.condition(false));

  @Override
  public List<LateIndexes.Index> lateIndexes() {
    String definition = "link (%s, created_at, id) where %s".formatted(HASH, OPEN);
    return yourls.yourlsApi()
        ? List.of(new LateIndexes.Index("link_by_url", definition))
        : List.of();
  }

  /** The oldest active, unprotected link with the draft's owner, domain and URL. */
  public Optional<Link> like(Draft draft) {
    return sql.sql(OLDEST)
        .param("owner", draft.settings().owner())
        .param("url", draft.settings().url())
        .param("domain", draft.domainId())
        .param("now", draft.createdAt().atOffset(ZoneOffset.UTC))
        .query(Long.class)
        .optional()
        .map(id -> links.page(List.of(id)).get(0));
  }
}
