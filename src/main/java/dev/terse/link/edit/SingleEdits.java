package dev.terse.link.edit;

import static dev.terse.link.edit.LinkChange.unlessDeleted;
import static java.util.Objects.requireNonNull;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Code;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.edit.LinkChange.Alias;
import dev.terse.link.edit.LinkChange.Chosen;
import dev.terse.link.edit.LinkChange.Kind;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.LinkVersion;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Turns a request about one link into a {@link LinkChange}. Each method returns the changed link,
 * or throws the problem.
 */
@Component
public record SingleEdits(
    LinkEditor editor,
    LinkAccess access,
    History history,
    DestinationPolicy destinations,
    ChosenCodes chosen,
    Domains domains,
    Audit audit) {
  /** Also renames the link, if there is an alias. Its earlier code stays one of its codes. */
  public Link edit(Caller caller, Link link, LinkPatch patch, @Nullable String alias) {
    access.editable(caller, link);
    Alias name = Alias.renaming(link, alias == null ? null : chosen.alias(alias));
    return apply(caller, link, Kind.EDIT, unlessDeleted(patch.check(destinations)::applyTo), name);
  }

  /**
   * Applies the patch that a function makes from the settings that the link has once it is locked.
   */
  public Link edit(Caller caller, Link link, Function<LinkSettings, LinkPatch> patch) {
    return apply(
        caller,
        link,
        Kind.EDIT,
        unlessDeleted(old -> patch.apply(old).check(destinations).applyTo(old)),
        null);
  }

  /**
   * Brings back the settings that a link had after a change in its history, apart from its owner,
   * its external ID and its password.
   */
  public Link revert(Caller caller, Link link, long version) {
    UnaryOperator<LinkSettings> earlier =
        old -> LinkVersion.restore(old, history.settingsAt(link, version), destinations);
    return apply(caller, link, Kind.UNDO, unlessDeleted(earlier), null);
  }

  /** Gives a link one more code, by default on its own domain. */
  public Link addCode(Caller caller, Link link, @Nullable String alias, @Nullable String domain) {
    access.editable(caller, link);
    String text = chosen.alias(alias);
    Code code = new Code(domain == null ? link.domainId() : domains.named(domain).id(), text, true);
    return apply(caller, link, LinkChange.adding(link.id(), code));
  }

  public Link setDeleted(Caller caller, Link link, boolean deleted) {
    return apply(
        caller, link, Kind.EDIT, locked -> new LinkVersion(locked.settings(), deleted), null);
  }

  /** Takes {@link Kind#ERASE} or {@link Kind#ANONYMIZE}. */
  public void erase(Caller caller, Link link, Kind kind) {
    Audit.Action action =
        kind == Kind.ERASE ? Audit.Action.LINK_ERASED : Audit.Action.LINK_ANONYMIZED;
    editor.apply(
        caller,
        List.of(LinkChange.erasing(new Chosen(link.id()), kind)),
        false,
        results ->
            audit.record(caller, action, domains.shortUrl(linkOf(results.get(0)).shortCode())));
  }

  private Link apply(
      Caller caller,
      Link link,
      Kind kind,
      Function<Link, LinkVersion> plan,
      @Nullable Alias alias) {
    return apply(caller, link, new LinkChange(new Chosen(link.id()), kind, plan, alias));
  }

  private Link apply(Caller caller, Link link, LinkChange change) {
    // This first check keeps a caller from waiting for the lock of a link that is not theirs.
    access.editable(caller, link);
    return linkOf(requireNonNull(editor.apply(caller, List.of(change)).get(link.id())));
  }

  private static Link linkOf(LinkEditor.Result result) {
    if (result.problem() != null) {
      throw result.problem();
    }
    return result.link();
  }
}
