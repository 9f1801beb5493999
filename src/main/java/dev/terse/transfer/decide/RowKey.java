package dev.terse.transfer.decide;

import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.link.settings.ExternalId;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.file.Entry;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Something by which a row is known, and which only one link or one row of a file can hold. */
record RowKey(Kind kind, String text) {
  enum Kind {
    EXACT_CODE,
    FOLDED_CODE,
    EXTERNAL_ID,
    /** The content of a row that has no code. */
    ORIGIN,
    REUSE,
    FALLBACK,
    /** A link that an earlier row updates, perhaps by another of its codes. */
    UPDATED
  }

  static RowKey of(Kind kind, Object value) {
    return new RowKey(kind, value.toString());
  }

  static RowKey of(ShortCode.Key key) {
    return new RowKey(
        key.folded() ? Kind.FOLDED_CODE : Kind.EXACT_CODE, key.domainId() + "/" + key.text());
  }

  static RowKey of(ExternalId id) {
    return new RowKey(Kind.EXTERNAL_ID, id.owner() + "\n" + id.text());
  }

  static Stream<RowKey> of(List<ShortCode.Key> keys) {
    return keys.stream().map(RowKey::of);
  }

  static Stream<RowKey> externalIdOf(Entry entry) {
    return Stream.ofNullable(entry.externalId()).map(RowKey::of);
  }

  /**
   * A row is a duplicate if a visit to its code would reach a link. A row with no code is known by
   * its external ID or its content.
   */
  static Stream<RowKey> lookUpsOf(Entry entry) {
    ShortCode code = entry.code();
    if (code != null) {
      return entry.isFallback() ? Stream.of(of(Kind.FALLBACK, code)) : of(code.visitKeys());
    }
    Stream<RowKey> reuse =
        Stream.ofNullable(entry.draft().reuseKey()).map(key -> of(Kind.REUSE, key));
    return Stream.of(externalIdOf(entry), Stream.of(of(Kind.ORIGIN, entry.origin())), reuse)
        .flatMap(keys -> keys);
  }

  /** The keys of the link that an alias row leads to. As in the API, wow! does not name wow. */
  static Stream<RowKey> targetOf(Entry entry) {
    return Stream.ofNullable(entry.aliasOf()).flatMap(code -> of(code.apiKeys()));
  }

  /** The key of the link that an earlier release made of a row which it read differently. */
  static Stream<RowKey> formerOf(Entry entry) {
    return Stream.ofNullable(entry.former())
        .map(
            former ->
                former.code() == null
                    ? of(Kind.ORIGIN, former.origin())
                    : of(former.code().exactKey()));
  }

  /** The keys that a row's new link would hold. */
  static Stream<RowKey> claimsOf(Entry entry) {
    if (entry.code() == null) {
      return Stream.concat(externalIdOf(entry), Stream.of(of(Kind.ORIGIN, entry.origin())));
    }

    Stream<Code> codes =
        Stream.concat(Stream.of(entry.firstCode()), entry.draft().past().otherCodes().stream());
    return Stream.concat(externalIdOf(entry), codes.flatMap(each -> of(each.keys())));
  }

  UUID digest() {
    return Digest.shortened(kind + " " + text);
  }
}
