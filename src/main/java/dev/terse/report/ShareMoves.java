package dev.terse.report;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.link.bulk.OwnerFollower;
import dev.terse.link.bulk.TagFollower;
import dev.terse.platform.store.Times;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps shares working when their tag is renamed or their owner's links are handed over. */
@Component
record ShareMoves(JdbcClient sql, Shares shares, Callers callers, Audit audit, Clock clock)
    implements TagFollower, OwnerFollower {
  /** A filter is stored as it was typed, and a tag's outer spaces do not count. */
  private static final String USES_TAG =
      "exists (select from json_array_elements_text(filter::json -> 'tag') tag where btrim(tag) ="
          + " :tag)";

  /**
   * Whether a share's keeper reads only their own links, whatever the filter says. That is so for
   * an editor, and on a private domain for anybody but its owners and the admins.
   */
  private static final String SHOWS_ONLY_OWN =
      """
      exists (
        select from (select role from person p where p.id = shares.person_id
          union all select coalesce(exact_role, role) from api_key k where k.id = shares.key_id) keepers
        where role = 'EDITOR' or (role <> 'ADMIN' and shares.id = any (:closed)))
      """;

  private static final String LABELS = " returning name || ' (' || id || ')'";

  @Override
  public String noun() {
    return "shared page";
  }

  @Override
  public int countUsing(String tag) {
    return sql.sql("select count(*) from share where " + USES_TAG)
        .param("tag", tag)
        .query(Integer.class)
        .single();
  }

  @Override
  public void follow(Caller caller, String oldTag, String newTag) {
    String update =
        """
        update share set filter = jsonb_set(filter::jsonb, '{tag}', (
          select jsonb_agg(case btrim(tag) when :tag then :name else tag end)
          from json_array_elements_text(filter::json -> 'tag') tag))::text
        where
        """;
    var renamed = sql.sql(update + USES_TAG + LABELS).param("tag", oldTag).param("name", newTag);
    apply(caller, renamed, "has the tag " + newTag);
  }

  @Override
  public @Nullable String handOver(Caller caller, UUID edit, String from, String to) {
    if (from.equals(to)) {
      return null;
    }
    UUID[] closed =
        Stream.of(from, to)
            .flatMap(owner -> Stream.of(shares.naming(owner, domain -> !domain.isOpenTo(owner))))
            .toArray(UUID[]::new);
    keepLinks(from, to, closed);
    Optional<Caller> heir = callers.editorOf(to);
    if (heir.isEmpty()) {
      return shares.countOf(from) == 0
          ? null
          : "The shared pages of %s were not handed over, because no person or key with the owner name %s may edit links. Once there is one, hand over again."
              .formatted(from, to);
    }
    // An editor's share of a third owner's links shows nothing, and must not start to. Links that
    // the caller cannot see are not handed over, so their shares stay too.
    var moved =
        sql.sql(
                move(
                    """
                    select id as share_id, :to::text as owner, :key::uuid as key_id, :person::uuid as person_id, true as inherited
                    from %s where present_owner = :from and id <> all (:unseen) and (not %s or :to = any (heirs))
                    """
                        .formatted(Shares.WITH_OWNERS, SHOWS_ONLY_OWN)))
            .param("edit", edit)
            .param("from", from)
            .param("to", to)
            .param("closed", closed)
            .param("unseen", shares.naming(from, domain -> !domain.isOpenTo(caller)))
            .param("key", heir.get().keyId())
            .param("person", heir.get().personId());
    if (apply(caller, moved, "belongs to " + to) == 0) {
      return null;
    }
    String keeper = heir.get().key() == null ? heir.get().name() : "the key " + heir.get().name();
    return "The shared pages of %s now belong to %s. They show no more links than before%s."
        .formatted(
            from,
            keeper,
            heir.get().seesAllOwners() ? "" : ", and only those that " + to + " owns");
  }

  /**
   * Lets the shares that show the links of either owner go on showing exactly those. A filter keeps
   * the owner that it names, because naming the heir would add the heir's own links.
   */
  private void keepLinks(String from, String to, UUID[] closed) {
    String statements =
        """
        update share set filter = jsonb_set(share.filter::jsonb, '{owner}', to_jsonb(present_owner))::text from %s
        where share.id = shares.id and share.filter::json ->> 'owner' is null and present_owner in (:from, :to) and %s;

        update share set heirs = array_remove(heirs, :to::text) || :to::text, handed_over_at = coalesce(handed_over_at, :now)
        where filter::json ->> 'owner' = :from or :from = any (heirs);

        update share set givers = array_remove(givers, :from::text) || :from::text, handed_over_at = coalesce(handed_over_at, :now)
        where filter::json ->> 'owner' = :to
        """;
    sql.sql(statements.formatted(Shares.WITH_OWNERS, SHOWS_ONLY_OWN))
        .param("from", from)
        .param("to", to)
        .param("closed", closed)
        .param("now", Times.toSql(clock.instant()))
        .update();
  }

  /** A share that has been handed on since stays where it is. */
  @Override
  public @Nullable String undo(Caller caller, UUID edit, UUID undone) {
    var moved =
        sql.sql(
                move(
                    """
                    select m.* from share_move m join share s on s.id = m.share_id
                    where m.job_id = :undone and s.owner = m.new_owner
                    """))
            .param("edit", edit)
            .param("undone", undone);
    return apply(caller, moved, "was handed back") == 0
        ? null
        : "The shared pages were handed back too.";
  }

  /**
   * Returns a statement that gives shares the keepers in a query, and notes those that they had.
   */
  private static String move(String keepers) {
    return """
    with next as (%s),
    noted as (
      insert into share_move select :edit, s.id, next.owner, s.owner, s.key_id, s.person_id, s.inherited
      from share s join next on s.id = share_id)
    update share set owner = next.owner, key_id = next.key_id, person_id = next.person_id, inherited = next.inherited
    from next where id = share_id
    """
            .formatted(keepers)
        + LABELS;
  }

  /** Audits each share that the statement changes, and returns their number. */
  private int apply(Caller caller, JdbcClient.StatementSpec statement, String change) {
    List<String> labels = statement.query((row, n) -> row.getString(1)).list();
    labels.forEach(label -> audit.record(caller, Audit.Action.SHARE_UPDATED, label + " " + change));
    return labels.size();
  }
}
