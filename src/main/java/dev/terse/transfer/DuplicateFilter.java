package dev.terse.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.link.CodePaths;
import dev.terse.link.ExternalIds;
import dev.terse.link.Links;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.http.Problem;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.Holders.Holder;
import dev.terse.transfer.Holders.Updated;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, in the file's order, which entries are new. */
final class DuplicateFilter {
  private final Holders known;
  private final CodePaths paths;
  private final ExternalIds externalIds;
  private final ImportOptions options;

  DuplicateFilter(Holders known, CodePaths paths, ExternalIds externalIds, ImportOptions options) {
    this.known = known;
    this.paths = paths;
    this.externalIds = externalIds;
    this.options = options;
  }

  void sort(Batch batch, List<Entry> entries) {
    Map<Record, Holder> holders = known.of(entries);
    Map<Record, Holder> claims = new HashMap<>();
    Map<Integer, Problem> refusals =
        paths.refusals(
            entries.stream().map(entry -> entry.draft().claim(entry.draft().code())).toList());
    Function<Stream<? extends Record>, Optional<Holder>> firstHolder =
        keys ->
            keys.map(key -> holders.getOrDefault(key, claims.get(key)))
                .filter(Objects::nonNull)
                .findFirst();
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      Holder mine =
          new Holder(Digest.shortened(entry.draft().settings().url()), entry.draft().code(), null);
      Holder holder = firstHolder.apply(Holders.lookUps(entry)).orElse(null);
      // A new link needs all its other codes to be free, and an existing one needs to have them.
      Optional<Code> obstacle =
          entry.draft().past().otherCodes().stream()
              .filter(
                  other ->
                      firstHolder.apply(other.shortCode().visitKeys().stream()).isPresent()
                          == (holder == null))
              .findFirst();
      Links.Summary own = holder == null ? null : changeable(entry, holders);
      if (holder == null) {
        Problem refusal =
            Holders.idOf(entry).findAny().isEmpty() || refusals.containsKey(i)
                ? refusals.get(i)
                : firstHolder.apply(Holders.idOf(entry)).isPresent()
                    ? ExternalId.taken()
                    : externalIds.obstacle();
        if (admit(batch, entry, refusal, obstacle)) {
          Holders.claimsOf(entry).forEach(key -> claims.put(key, mine));
        }
      } else if (own != null && options.update() && obstacle.isEmpty()) {
        Holder earlier = firstHolder.apply(Stream.of(new Updated(own.id()))).orElse(null);
        if (earlier == null) {
          claims.put(new Updated(own.id()), mine);
          batch.matches.add(match(entry, own));
        } else {
          batch.reject(
              entry,
              "An earlier row of this file is for the same link, " + own.code().text() + ".");
        }
      } else {
        compare(batch, entry, mine, holder, obstacle);
        if (own != null && !options.update()) {
          batch.matches.add(match(entry, own));
        }
      }
    }
    known.remember(claims);
  }

  private static Batch.Match match(Entry entry, Links.Summary link) {
    return new Batch.Match(entry, link, entry.update().agreesWith(link.passwordHash()));
  }

  /**
   * The stored link that the row's code or else its external ID names, if the caller may change it.
   * As in the API, wow! does not name wow.
   */
  private Links.@Nullable Summary changeable(Entry entry, Map<Record, Holder> holders) {
    ShortCode code = entry.code();
    Stream<? extends Record> names = code == null ? Holders.idOf(entry) : code.apiKeys().stream();
    return names
        .map(holders::get)
        .filter(Objects::nonNull)
        .findFirst()
        .map(Holder::stored)
        .filter(link -> options.caller().manages(link.owner()))
        .orElse(null);
  }

  private static boolean admit(
      Batch batch, Entry entry, @Nullable Problem refusal, Optional<Code> taken) {
    if (!entry.canCreate()) {
      batch.reject(
          entry, "No link has this row's code, and the file has no destination to make one from.");
    } else if (refusal != null) {
      batch.settle(entry, Result.refused(entry, refusal));
    } else if (taken.isPresent()) {
      batch.reject(
          entry, "The row's other code " + taken.get().text() + " already leads to another link.");
    } else {
      return batch.fresh.add(entry);
    }
    return false;
  }

  /**
   * Skips a row whose link is there already, and rejects it if that link is not what the row says.
   */
  private static void compare(
      Batch batch, Entry entry, Holder mine, Holder holder, Optional<Code> lacking) {
    boolean codeless = entry.code() == null;
    if (holder.url() == null) {
      batch.reject(
          entry,
          "The code "
              + holder.code()
              + " belongs to another owner, and its destination is not public.");
    } else if (!holder.url().equals(mine.url())) {
      batch.reject(
          entry,
          !codeless
              ? "The code " + mine.code() + " already leads to another destination."
              : Holders.idOf(entry).findAny().isPresent()
                  ? "The row's external ID belongs to a link with another destination."
                  : "An earlier import made "
                      + holder.code()
                      + " for this row, and it has since been changed or deleted.");
    } else if (lacking.isPresent()) {
      batch.reject(
          entry,
          "The link exists, but not with the code "
              + lacking.get().text()
              + " that the row also has. Add that code to it.");
    } else if (codeless && holder.stored() == null) {
      batch.repeats.add(entry);
    } else if (codeless
        && !entry.update().agreesWith(requireNonNull(holder.stored()).passwordHash())) {
      batch.reject(
          entry,
          "An earlier import made "
              + holder.code()
              + " for this row, with another password. To change it, give the row that code and set"
              + " update.");
    } else {
      batch.settle(entry, Result.Kind.SKIPPED, requireNonNullElse(holder.code(), mine.code()));
    }
  }
}
