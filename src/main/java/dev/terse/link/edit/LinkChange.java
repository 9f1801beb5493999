package dev.terse.link.edit;

import dev.terse.link.Code;
import dev.terse.link.Link;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One change to one link, for {@link LinkEditor}. All that can be checked without the link has been
 * checked.
 *
 * @param plan gives the version that the locked link is to have, or throws its problem
 */
public record LinkChange(
    Chosen link, Kind kind, Function<Link, LinkVersion> plan, @Nullable Alias alias) {
  /** What happens besides the planned version. */
  public enum Kind {
    /** A visit limit that the link did not have counts from zero. */
    EDIT,
    /** Visits stay spent, so that going back does not reopen a used-up link. */
    UNDO,
    /**
     * A tag is renamed or removed. That reaches anonymized links too, so that its reports stay
     * whole.
     */
    RETAG,
    /** See {@link Link#anonymize}. */
    ANONYMIZE,
    ERASE;

    /**
     * Anonymizing removes what undoing needs, so an undo can only be that of a later {@link
     * #RETAG}.
     */
    boolean takesAnonymized() {
      return this == ERASE || this == RETAG || this == UNDO;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A link, and what it was chosen by. A code always leads to the same link, so it need not be
   * checked again.
   */
  public record Chosen(long id, @Nullable ExternalId externalId, @Nullable LinkFilter filter) {
    public Chosen(long id) {
      this(id, null, null);
    }

    public boolean fitsExternalIdOf(Link link) {
      return externalId == null || externalId.equals(ExternalId.of(link.settings()));
    }
  }

  /**
   * A checked code for the link.
   *
   * @param renames whether the link is to show it, in which case it may have the code already
   */
  public record Alias(Code code, boolean renames) {
    public static @Nullable Alias renaming(Link link, @Nullable String name) {
      return name == null ? null : new Alias(new Code(link.domainId(), name, true), true);
    }
  }

  /** A plan that edits the settings of a link, which must not be deleted. */
  static Function<Link, LinkVersion> unlessDeleted(UnaryOperator<LinkSettings> edit) {
    return link -> {
      if (link.isDeleted()) {
        throw new Problem(ProblemType.CONFLICT, "This link is deleted. Restore it first.");
      }
      return new LinkVersion(edit.apply(link.settings()), false);
    };
  }

  /** Gives a link one more code, which has been checked. */
  public static LinkChange adding(long id, Code code) {
    return new LinkChange(
        new Chosen(id), Kind.EDIT, unlessDeleted(old -> old), new Alias(code, false));
  }

  /** Takes {@link Kind#ERASE} or {@link Kind#ANONYMIZE}. */
  public static LinkChange erasing(Chosen link, Kind kind) {
    return new LinkChange(link, kind, Link::version, null);
  }

  /**
   * Whether an edit would neither change this link nor be refused, so that the link need not be
   * locked.
   */
  public boolean leavesAsItIs(Link present) {
    try {
      return link.fitsExternalIdOf(present)
          && plan.apply(present).equals(present.version())
          && (alias == null || alias.code().text().equals(present.code()));
    } catch (Problem refused) {
      return false;
    }
  }
}
