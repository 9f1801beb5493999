package dev.terse.transfer.file;

import static java.util.Objects.requireNonNullElse;

import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.Draft;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Row;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a row that leads to another code of its domain, which is how people write an alias. Its
 * code is added to that link for good, so the row must plainly mean just that.
 */
final class AliasRow {
  /** These settings close a link to nobody, so an added code can do without its own. */
  private static final Set<Setting<?>> DISPENSABLE =
      Set.of(
          Setting.OWNER,
          Setting.TITLE,
          Setting.TAGS,
          Setting.REDIRECT_STATUS,
          Setting.FORWARD_QUERY,
          Setting.FORWARD_PATH);

  private static final Pattern MORE_THAN_A_CODE = Pattern.compile("[?#{]|\\+$");

  private AliasRow() {}

  /** The code that a path or one of this instance's short URLs names. Null for any other text. */
  static @Nullable ShortCode targetOf(Row row, int domainId, Domains domains) {
    String url = requireNonNullElse(row.get(Column.URL), "");
    ShortCode named =
        url.matches("/[^/].*") ? ShortCode.ofPath(domainId, url) : domains.codeIn(url);
    if (named == null
        || named.text().isEmpty()
        || named.text().length() > 2 * ShortCode.MAX_LENGTH) {
      return null;
    }
    if (MORE_THAN_A_CODE.matcher(url).find()
        || Column.UTM.stream().anyMatch(row.cells()::containsKey)) {
      throw refused("has more than a code in its destination, such as a query");
    } else if (named.domainId() != domainId) {
      throw refused("is on another domain than that link");
    }
    return new ShortCode(domainId, ShortAddress.withoutOuterSlashes(named.text()));
  }

  /** Takes the row as it reads without its destination, and keeps only what an added code has. */
  static Entry of(Entry row, ShortCode target) {
    Draft draft = row.draft();
    Optional<Setting<?>> own =
        Setting.all().stream()
            .filter(setting -> setting.isSetIn(draft.settings()) && !DISPENSABLE.contains(setting))
            .findFirst();
    if (target.equals(row.code())) {
      throw Problem.invalid("The row leads to its own code, which is a loop.");
    } else if (own.isPresent()) {
      throw refused("has a setting of its own, “" + own.get().label() + "”");
    } else if (draft.past().deleted() || !draft.past().otherCodes().isEmpty()) {
      throw refused(draft.past().deleted() ? "is deleted" : "has several codes");
    }
    LinkSettings bare = LinkSettings.ownedBy(draft.settings().owner());
    return Entry.ofLink(
            row.line(),
            new Draft(
                draft.domainId(),
                draft.code(),
                draft.style(),
                false,
                bare,
                draft.maker(),
                draft.createdAt(),
                Draft.Past.NONE),
            new Update(bare, List.of(), null, RowPassword.UNSTATED),
            null,
            null)
        .asAliasOf(target);
  }

  private static Problem refused(String cause) {
    return Problem.invalid(
        "The row leads to a relative path or to one of this instance's own short links. It cannot"
            + " become an added code, because it "
            + cause
            + ".");
  }
}
