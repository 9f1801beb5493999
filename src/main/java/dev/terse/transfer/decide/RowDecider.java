package dev.terse.transfer.decide;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the rows of one batch in the file's order, from facts that have been looked up. It needs
 * no server.
 *
 * <p>A row whose keys are free makes a link, and claims them against later rows. With {@code
 * update}, a row changes the stored link that it names, if the caller may. Any other row is skipped
 * if the holder of its key leads to the same destination, and is rejected if not. A row that leads
 * to another code adds its own to that link.
 */
final class RowDecider {
  private final ImportOptions options;
  private final Map<RowKey, Holder> holders;
  private final IntFunction<String> hosts;
  private final Map<RowKey, Holder> claims = new HashMap<>();

  RowDecider(ImportOptions options, Map<RowKey, Holder> holders, IntFunction<String> hosts) {
    this.options = options;
    this.holders = holders;
    this.hosts = hosts;
  }

  /** The keys that the rows have taken so far. */
  Map<RowKey, Holder> claims() {
    return claims;
  }

  /** The refusal is what a new link for this row would meet, apart from a key that is taken. */
  Decision decide(Entry row, @Nullable Problem refusal) {
    Holder holder = holderOf(RowKey.lookUpsOf(row));
    if (row.isFallback()) {
      return fallback(row, holder);
    } else if (row.aliasOf() != null) {
      return alias(row, holder, refusal);
    } else if (holder == null) {
      Summary former = formerLink(row);
      return former == null ? create(row, refusal) : complete(row, former);
    }
    Optional<Code> lacking = otherCodes(row).filter(code -> !isHeld(code)).findFirst();
    Decision.Change change = options.update() && lacking.isEmpty() ? asChange(row) : null;
    return change == null ? compare(row, holder, lacking) : once(change);
  }

  /**
   * The change of the stored link that the row's code or else its external ID names, if the caller
   * may make it. As in the API, wow! does not name wow.
   */
  Decision.@Nullable Change asChange(Entry row) {
    ShortCode code = row.code();
    return (code == null ? RowKey.externalIdOf(row) : RowKey.of(code.apiKeys()))
        .map(holders::get)
        .filter(Objects::nonNull)
        .findFirst()
        .filter(Holder::managed)
        .map(Holder::stored)
        .map(
            link ->
                new Decision.Change(
                    row, link, row.update().password().agreesWith(link.passwordHash())))
        .orElse(null);
  }

  /** A setting of a domain needs an admin, and is overwritten only by an update. */
  private Decision fallback(Entry row, @Nullable Holder present) {
    String start =
        "This row is the %s of %s"
            .formatted(row.fallbackName(), hosts.apply(row.draft().domainId()));
    if (present != null && Objects.equals(present.url(), Holder.of(row).url())) {
      return new Decision.Skip(row, null);
    } else if (!options.caller().can(Permission.ADMIN)) {
      return new Decision.Reject(row, start + ", which only an admin can set.");
    } else if (present != null && !options.update()) {
      return new Decision.Reject(
          row, start + ", which already leads elsewhere. Set update to change it.");
    }
    return claim(RowKey.lookUpsOf(row), new Decision.SetFallback(row, present != null));
  }

  private Decision alias(Entry row, @Nullable Holder holder, @Nullable Problem refusal) {
    Holder target = holderOf(RowKey.targetOf(row));
    String start = "The row leads to the code " + requireNonNull(row.aliasOf()).text();
    if (target == null) {
      return new Decision.Dangle(row);
    } else if (!target.isEditable()) {
      return new Decision.Reject(row, start + ", whose link belongs to another owner.");
    } else if (holder != null) {
      return holder.isEditable() && holder.isSameLink(target)
          ? new Decision.Skip(row, row.code())
          : new Decision.Reject(
              row, "The code " + row.draft().code() + " already leads to another link.");
    } else if (target.stored() == null && refusal != null) {
      return new Decision.Reject(row, refusal);
    } else if (target.stored() != null && target.stored().deleted()) {
      return new Decision.Reject(row, start + ", whose link is deleted.");
    }
    RowKey.claimsOf(row).forEach(key -> claims.put(key, target));
    return new Decision.AddCode(row, target.stored());
  }

  /**
   * The link that an earlier release made of this row, if it still has only the code that it got
   * then. A link that is found by its code must also have the row's date, or it is another row's.
   */
  private @Nullable Summary formerLink(Entry row) {
    Holder holder = holderOf(RowKey.formerOf(row));
    Summary link = holder == null || !holder.managed() ? null : holder.stored();
    return link != null
            && link.hasOneCode()
            && !link.deleted()
            && link.url().equals(Holder.of(row).url())
            && (requireNonNull(row.former()).code() == null
                || link.createdAt().equals(row.draft().createdAt()))
        ? link
        : null;
  }

  /** That link gets the code which was not read then, and the row makes no second one. */
  private Decision complete(Entry row, Summary former) {
    return row.code() == null
        ? new Decision.Skip(row, former.code())
        : claim(
            Stream.concat(RowKey.formerOf(row), RowKey.claimsOf(row)),
            new Decision.AddCode(row, former));
  }

  private Decision create(Entry row, @Nullable Problem refusal) {
    Optional<Code> taken = otherCodes(row).filter(this::isHeld).findFirst();
    if (!row.canCreate()) {
      return new Decision.Reject(
          row, "No link has this row's code, and the file has no destination to make one from.");
    } else if (refusal != null) {
      return new Decision.Reject(row, refusal);
    } else if (holderOf(RowKey.externalIdOf(row)) != null) {
      return new Decision.Reject(row, ExternalId.taken());
    } else if (taken.isPresent()) {
      return new Decision.Reject(
          row, "The row's other code " + taken.get().text() + " already leads to another link.");
    }
    return claim(RowKey.claimsOf(row), new Decision.Create(row));
  }

  private Decision once(Decision.Change change) {
    RowKey link = RowKey.of(RowKey.Kind.UPDATED, change.link().id());
    return holderOf(Stream.of(link)) == null
        ? claim(Stream.of(link), change)
        : new Decision.Reject(
            change.entry(),
            "An earlier row of this file is for the same link, "
                + change.link().code().text()
                + ".");
  }

  private static Decision compare(Entry row, Holder holder, Optional<Code> lacking) {
    Summary madeEarlier = row.code() == null ? holder.stored() : null;
    if (holder.url() == null) {
      return new Decision.Reject(
          row,
          (holder.code() == null ? "The row's code" : "The code " + holder.code())
              + " belongs to another owner, and its destination is not public.");
    } else if (!holder.url().equals(Holder.of(row).url())) {
      return new Decision.Reject(row, whyAnotherDestination(row, holder));
    } else if (lacking.isPresent()) {
      return new Decision.Reject(
          row,
          "The link exists, but not with the code "
              + lacking.get().text()
              + " that the row also has. Add that code to it.");
    } else if (madeEarlier != null
        && !row.update().password().agreesWith(madeEarlier.passwordHash())) {
      return new Decision.Reject(
          row,
          "An earlier import made "
              + holder.code()
              + " for this row, with another password. To change it, give the row that code and set"
              + " update.");
    }
    if (holder.stored() != null) {
      // An external ID or an added code may name a link of another domain.
      return new Decision.Skip(row, holder.stored().code());
    }
    return new Decision.Skip(
        row,
        holder.code() == null ? row.code() : new ShortCode(row.draft().domainId(), holder.code()));
  }

  private static String whyAnotherDestination(Entry row, Holder holder) {
    if (row.code() != null) {
      return "The code " + row.draft().code() + " already leads to another destination.";
    }
    return row.externalId() != null
        ? "The row's external ID belongs to a link with another destination."
        : "An earlier import made "
            + holder.code()
            + " for this row, and it has since been changed or deleted.";
  }

  private Decision claim(Stream<RowKey> keys, Decision decision) {
    Holder row = Holder.of(decision.entry());
    keys.forEach(key -> claims.put(key, row));
    return decision;
  }

  private static Stream<Code> otherCodes(Entry row) {
    return row.draft().past().otherCodes().stream();
  }

  private boolean isHeld(Code code) {
    return holderOf(RowKey.of(code.shortCode().visitKeys())) != null;
  }

  private @Nullable Holder holderOf(Stream<RowKey> keys) {
    return keys.map(key -> claims.getOrDefault(key, holders.get(key)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
