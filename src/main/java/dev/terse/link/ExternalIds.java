package dev.terse.link;

import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.store.LateIndexes;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Finds links by their external IDs. A unique index decides which of two rivals gets an ID. */
@Component
public record ExternalIds(JdbcTemplate sql, LateIndexes indexes, ThisCell cell) {

  /**
   * The reason why no link may get an ID here, if there is one. In both cases, the ID might not
   * stay unique.
   */
  public @Nullable Problem obstacle() {
    if (!cell.prefixes().own().isEmpty()) {
      return Problem.otherCell("externalId", "");
    }
    return indexes.has(LinkIndexes.EXTERNAL_IDS)
        ? null
        : new Problem(
            ProblemType.UNAVAILABLE,
            "externalId",
            "cannot be used until the upgrade has built its index. Try again in a few minutes");
  }

  /** The ID of the link that has each of these external IDs, where a link has it. */
  public Map<ExternalId, Long> holders(Collection<ExternalId> ids) {
    Map<ExternalId, Long> holders = new HashMap<>();
    if (!ids.isEmpty() && indexes.has(LinkIndexes.EXTERNAL_IDS)) {
      // The subquery makes PostgreSQL use the index, however many rows it expects.
      sql.query(
          """
          select own, given, id from unnest(?::text[], ?::text[]) u (own, given),
            lateral (select id from link where external_id = given and owner = own offset 0) held
          """,
          row -> {
            holders.put(new ExternalId(row.getString(1), row.getString(2)), row.getLong(3));
          },
          ids.stream().map(ExternalId::owner).toArray(String[]::new),
          ids.stream().map(ExternalId::text).toArray(String[]::new));
    }
    return holders;
  }

  /**
   * Throws if an edit would give a link an ID that is not free.
   *
   * @param claimed the IDs that earlier edits of this batch have taken, which are not stored yet
   */
  public void claim(LinkSettings before, LinkSettings after, Set<ExternalId> claimed) {
    ExternalId wanted = ExternalId.of(after);
    if (wanted == null || wanted.equals(ExternalId.of(before))) {
      return;
    }
    Problem obstacle = obstacle();
    if (obstacle != null) {
      throw obstacle;
    }
    if (!holders(List.of(wanted)).isEmpty() || !claimed.add(wanted)) {
      throw ExternalId.taken();
    }
  }
}
