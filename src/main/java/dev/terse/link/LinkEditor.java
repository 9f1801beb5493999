package dev.terse.link;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.domain.Destinations;
import dev.terse.http.Input;
import dev.terse.http.Json;
import dev.terse.http.Problem;
import dev.terse.http.ProblemType;
import dev.terse.store.Change;
import dev.terse.store.ChangeLog;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes a link, writes its history and tells every node, all in one transaction. */
@Component
public final class LinkEditor {
  private final Links links;
  private final Destinations destinations;
  private final History history;
  private final ChangeLog changes;
  private final TransactionTemplate transaction;
  private final ApplicationEventPublisher events;

  LinkEditor(
      Links links,
      Destinations destinations,
      History history,
      ChangeLog changes,
      TransactionTemplate transaction,
      ApplicationEventPublisher events) {
    this.links = links;
    this.destinations = destinations;
    this.history = history;
    this.changes = changes;
    this.transaction = transaction;
    this.events = events;
  }

  /** Applies a merge patch of {@link LinkPatch}. */
  public Link edit(Caller caller, @Nullable String domain, String code, JsonNode patch) {
    // Hashing is slow, so it comes before the lock.
    String newHash = Passwords.hash(Json.bind(patch, LinkPatch.class).password());
    return edit(caller, domain, code, link -> (ObjectNode) patch, newHash);
  }

  /** Adds a tag to whatever tags the link has at that moment. */
  public Link addTag(Caller caller, @Nullable String domain, String code, String tag) {
    return edit(
        caller,
        domain,
        code,
        link ->
            Json.MAPPER.valueToTree(
                Map.of(
                    "tags",
                    Stream.concat(
                            link.options().tags().stream(), Stream.of(Options.tag("tag", tag)))
                        .distinct()
                        .toList())),
        null);
  }

  private Link edit(
      Caller caller,
      @Nullable String domain,
      String code,
      Function<Link, ObjectNode> patcher,
      @Nullable String newHash) {
    return change(
        caller,
        domain,
        code,
        link -> {
          if (link.isDeleted()) {
            throw new Problem(ProblemType.CONFLICT, "This link is deleted. Restore it first.");
          }
          ObjectNode patch = patcher.apply(link);
          ObjectNode before = LinkPatch.fieldsOf(link);
          LinkPatch merged = Json.bind(before.deepCopy().setAll(patch), LinkPatch.class);
          String url =
              patch.has("url") ? destinations.accept("url", merged.url()).href() : link.url();
          String owner = Input.line("owner", merged.owner(), 100);
          if (!owner.equals(link.owner())) {
            caller.need(Permission.ADMIN, "Changing owner");
          }
          String oldHash = link.options().passwordHash();
          Options options = Options.of(merged, patch.has("password") ? newHash : oldHash);
          if (!link.edit(url, options, owner, requireNonNullElse(merged.disabled(), false))) {
            return false;
          }
          ObjectNode difference = History.difference(before, LinkPatch.fieldsOf(link));
          if (!Objects.equals(oldHash, options.passwordHash())) {
            difference
                .putObject("hasPassword")
                .put("from", oldHash != null)
                .put("to", options.passwordHash() != null);
          }
          history.add(link, caller, "edited", difference);
          return true;
        });
  }

  public Link setDeleted(Caller caller, @Nullable String domain, String code, boolean deleted) {
    return change(
        caller,
        domain,
        code,
        link -> {
          if (link.isDeleted() == deleted) {
            return false;
          }
          link.setDeleted(deleted);
          history.add(
              link, caller, deleted ? "deleted" : "restored", Json.MAPPER.createObjectNode());
          return true;
        });
  }

  public void erase(Caller caller, @Nullable String domain, String code) {
    change(
        caller,
        domain,
        code,
        link -> {
          link.erase();
          history.erase(link);
          events.publishEvent(new LinkErased(link.id()));
          return true;
        });
  }

  private Link change(
      Caller caller, @Nullable String domain, String code, Predicate<Link> changed) {
    return transaction.execute(
        status -> {
          Link link = links.lock(caller, domain, code);
          if (changed.test(link)) {
            links.flush();
            changes.record(Change.Topic.LINK, link.domainId() + "/" + link.code());
          }
          return link;
        });
  }
}
