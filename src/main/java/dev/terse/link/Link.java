package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.destination.Percent;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.SQLInsert;
import org.hibernate.jdbc.Expectation;
import org.jspecify.annotations.Nullable;

/**
 * A short link. Persisting one whose code, folded code or reuse key is taken stores nothing, and
 * {@link Links#insertUnlessTaken} tells which.
 */
@Entity
@DynamicUpdate
// Hibernate binds the insertable attributes alphabetically, a record's as declared, and the ID
// last.
@SQLInsert(
    sql =
        """
        insert into link (code, created_at, created_by, deleted, disabled, domain_id, folded,
          title, tags, starts_at, expires_at, max_visits, password_hash, redirect_status, forward_query,
          owner, reuse_key, url, words, id)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing
        """,
    verify = Expectation.None.class)
public class Link {
  static final int SEARCHED_URL_LENGTH = 1024;

  @Id
  @GeneratedValue(generator = "link_id")
  @SequenceGenerator(name = "link_id", sequenceName = "link_id", allocationSize = 1000)
  private long id;

  private String code;
  private int domainId;
  private @Nullable String folded;
  private String url;
  private Options options;
  private String owner;
  private String createdBy;
  private Instant createdAt;
  private @Nullable UUID reuseKey;

  @SuppressWarnings("UnusedVariable") // Read by the search index.
  private @Nullable String words;

  private boolean disabled;
  private boolean deleted;

  @Column(insertable = false)
  private boolean erased;

  /** How much of {@code maxVisits} is spent. Visits raise it in SQL. */
  @Column(insertable = false, updatable = false)
  private int visits;

  @Formula("coalesce((select t.clicks from link_total t where t.link_id = id), 0)")
  private long clicks;

  @Formula("coalesce((select t.bots from link_total t where t.link_id = id), 0)")
  private long botClicks;

  protected Link() {}

  public Link(Draft draft, String code, boolean ignoreCase) {
    this.code = code;
    domainId = draft.domainId();
    folded = ignoreCase ? Spelling.fold(code) : null;
    url = draft.url();
    options = draft.options();
    owner = draft.owner();
    createdBy = draft.createdBy();
    createdAt = draft.createdAt();
    reuseKey = draft.reuseKey();
    words = words(code, url, options.title());
  }

  /** Returns whether anything changed. A link that has changed is never reused. */
  boolean edit(String url, Options options, String owner, boolean disabled) {
    if (url.equals(this.url)
        && options.equals(this.options)
        && owner.equals(this.owner)
        && disabled == this.disabled) {
      return false;
    }
    this.url = url;
    this.options = options;
    this.owner = owner;
    this.disabled = disabled;
    reuseKey = null;
    words = words(code, url, options.title());
    return true;
  }

  void forgetId() {
    id = 0;
  }

  void setDeleted(boolean deleted) {
    this.deleted = deleted;
    reuseKey = null;
  }

  /** Keeps only what stops the code from being issued again. */
  void erase() {
    edit("", Options.NONE, "", false);
    createdBy = "";
    createdAt = Instant.EPOCH;
    deleted = true;
    erased = true;
  }

  /**
   * The database folds only ASCII, so the rest is folded here: code and title, then on a new line
   * the URL.
   */
  private static @Nullable String words(String code, String url, @Nullable String title) {
    String searched = url.substring(0, Math.min(url.length(), SEARCHED_URL_LENGTH));
    String readable = Percent.decode(searched).replace('\0', ' ');
    String words =
        (Spelling.isAscii(code) ? "" : code + " ")
            + (title == null ? "" : title + " ")
            + (readable.equals(searched) ? "" : "\n" + readable);
    return words.isEmpty() ? null : Spelling.fold(words);
  }

  public long id() {
    return id;
  }

  public String code() {
    return code;
  }

  public int domainId() {
    return domainId;
  }

  public boolean ignoresCase() {
    return folded != null;
  }

  public String url() {
    return url;
  }

  /** The destination, unless it is protected from this caller. */
  public @Nullable String urlFor(Caller caller) {
    return options.protect() && !caller.seesProtectedDestinations() ? null : url;
  }

  public Options options() {
    return options;
  }

  public String owner() {
    return owner;
  }

  public String createdBy() {
    return createdBy;
  }

  public Instant createdAt() {
    return createdAt;
  }

  public @Nullable UUID reuseKey() {
    return reuseKey;
  }

  public boolean isDisabled() {
    return disabled;
  }

  public boolean isDeleted() {
    return deleted;
  }

  public boolean isErased() {
    return erased;
  }

  public int visits() {
    return visits;
  }

  public long clicks() {
    return clicks;
  }

  public long botClicks() {
    return botClicks;
  }
}
