package dev.terse.transfer.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.link.Code;
import dev.terse.link.Draft;
import dev.terse.link.LinkSummaries.Summary;
import dev.terse.link.settings.ExternalId;
import dev.terse.link.settings.LinkSettings;
import dev.terse.link.settings.Setting;
import dev.terse.platform.store.Digest;
import dev.terse.transfer.file.Entry;
import dev.terse.transfer.file.ImportOptions;
import dev.terse.transfer.file.RowPassword;
import dev.terse.transfer.file.Update;
import dev.terse.transfer.file.columns.Reading;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Decides rows against one stored link, with no server. */
class RowDeciderTest {
  private static final Caller EDITOR = new Caller(null, null, Set.of(Permission.EDIT));

  /** The stored link has the code docs and the external ID sku, and leads to a. */
  private static RowDecider decider(String mode) {
    Set<String> words = Set.of(mode.split(" ", -1));
    UUID url = Digest.shortened("a");
    ShortCode code = new ShortCode(1, "docs");
    String owner = words.contains("foreign") ? "other" : EDITOR.owner();
    Summary link = new Summary(7, code, true, Instant.EPOCH, owner, false, url, true, 100, null);
    Holder holder =
        new Holder(words.contains("hidden") ? null : url, "docs", link, EDITOR.manages(owner));
    Map<RowKey, Holder> holders = new HashMap<>();
    holders.put(RowKey.of(code.exactKey()), holder);
    holders.put(RowKey.of(new ExternalId(owner, "sku")), holder);
    if (words.contains("rooted")) {
      holders.put(RowKey.of(RowKey.Kind.FALLBACK, "1/"), new Holder(url, null, null, false));
    }
    Caller caller =
        words.contains("admin") ? new Caller(null, null, Set.of(Permission.ADMIN)) : EDITOR;
    var options =
        new ImportOptions(
            caller,
            false,
            words.contains("update"),
            null,
            null,
            null,
            ZoneOffset.UTC,
            Reading.UNAIDED,
            Map.of());
    return new RowDecider(options, holders, id -> "s.example");
  }

  /**
   * A row is a code and a destination, then perhaps #ID or +CODE. A dash stands for a missing
   * value, and a slash for the root.
   */
  private static Entry entry(String row) {
    String[] cells = (row + " -").split(" ", -1);
    String code = cells[0].equals("-") ? null : cells[0].replace("/", "");
    LinkSettings settings =
        LinkSettings.ownedBy(EDITOR.owner())
            .with(Setting.URL, cells[1])
            .with(Setting.EXTERNAL_ID, cells[2].startsWith("#") ? cells[2].substring(1) : null);
    List<Code> others =
        cells[2].startsWith("+") ? List.of(new Code(1, cells[2].substring(1), false)) : List.of();
    var past = new Draft.Past(false, 0, 0, 0, null, others);
    var draft = new Draft(1, code, Draft.Style.USUAL, false, settings, EDITOR, Instant.EPOCH, past);
    List<Setting<?>> stated = cells[1].equals("-") ? List.of() : List.of(Setting.URL);
    return Entry.ofLink(
        1, draft, new Update(settings, stated, null, RowPassword.UNSTATED), null, null);
  }

  private static String describe(Decision decision) {
    return decision instanceof Decision.Reject reject
        ? reject.cause()
        : decision.getClass().getSimpleName();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          plain               | new a                | Create
          plain               | docs a               | Skip
          plain               | docs b               | already leads to another destination
          plain               | DOCS b               | Create
          plain               | docs a +more         | not with the code more
          plain               | new a +docs          | other code docs already leads
          plain               | new a #sku           | externalId
          plain               | - a #sku             | Skip
          plain               | - b #sku             | external ID belongs to a link with another
          plain               | new a; new a         | Skip
          plain               | new a; new b         | already leads to another destination
          plain               | new a +more; more b  | already leads to another destination
          plain               | - a; - a             | Skip
          plain               | - a; - b             | Create
          foreign             | docs a               | Skip
          foreign hidden      | docs a               | belongs to another owner
          foreign hidden      | docs b               | belongs to another owner
          update              | docs b               | Change
          update              | - b #sku             | Change
          update              | docs! b              | already leads to another destination
          update              | docs b; - c #sku     | An earlier row of this file is for the same link
          update              | new a; new b         | already leads to another destination
          update              | new -                | No link has this row's code
          update foreign      | docs b               | already leads to another destination
          plain               | / a                  | only an admin
          rooted              | / a                  | Skip
          admin               | / a                  | SetFallback
          admin               | / a; / b             | already leads elsewhere
          admin rooted        | / b                  | already leads elsewhere
          admin rooted update | / b                  | SetFallback
          """)
  void decidesTheLastOfTheseRows(String mode, String rows, String expected) {
    RowDecider decider = decider(mode);
    assertThat(
            Stream.of(rows.split("; ", -1)).map(row -> describe(decider.decide(entry(row), null))))
        .last()
        .asString()
        .contains(expected);
  }
}
