package dev.terse.transfer.file;

import static java.util.Objects.requireNonNull;

import dev.terse.code.ShortCode;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.platform.http.Problem;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.ColumnMap;
import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * A first pass over the whole file, before anything is stored. It settles what no single row can:
 * the order of day and month, the domains, which codes need their letter case, and what the unread
 * columns hold.
 */
final class FileSurvey {
  static final long MAX_ROWS = 10_000_000;

  private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}");
  private static final int MAX_HOSTS = 1000;
  private static final List<Column> DATES =
      List.of(Column.CREATED_AT, Column.LAST_CLICKED_AT, Column.STARTS_AT, Column.EXPIRES_AT);

  private final Domains domains;
  private final ImportOptions options;
  private final Layout layout;
  private final Map<String, Optional<Domain>> hosts = new TreeMap<>();
  private final Set<Dates.Order> orders = EnumSet.allOf(Dates.Order.class);
  private final List<String> remarks = new ArrayList<>();
  private final ColumnMap header;
  private final UnreadColumns unread;
  private final CasePairs pairs;
  private boolean namesDefaultDomain;
  private @Nullable UnreadableFile dateDoubt;
  private long rows;

  FileSurvey(Table table, Domains domains, ImportOptions options, CasePairs pairs)
      throws IOException {
    this.domains = domains;
    this.options = options;
    layout = table.header().layout();
    header = table.header();
    unread = new UnreadColumns(header);
    this.pairs = pairs;
    table.read(this::note);
    unread.codes().ifPresent(remarks::add);
    remarks.addAll(table.remarks());
    if (rows == 0) {
      throw new UnreadableFile(0, "The file has no rows of links.");
    }
    if (options.dateOrder() == null && dateDoubt != null && orders.size() != 1) {
      throw dateDoubt;
    }
    settleDomains();
    pairs.compare();
    if (pairs.any()) {
      remarks.add(
          "Some codes differ from another only in letter case, so visitors must type those"
              + " exactly.");
    }
    remarks.addAll(layout.warnings(header::has));
    remarks.addAll(unread.others(options.dryRun()));
  }

  long rows() {
    return rows;
  }

  List<String> remarks() {
    return remarks;
  }

  Dates dates() {
    return new Dates(
        options.dateOrder() == null && orders.size() == 1
            ? orders.iterator().next()
            : options.dateOrder(),
        options.zone());
  }

  /**
   * Whether a code matches in any letter case, unless its row says. A secret key in a code must be
   * typed exactly.
   */
  boolean ignoresCase(Row row, ShortCode code) {
    return usuallyIgnoresCase(row) && !pairs.has(code);
  }

  private boolean usuallyIgnoresCase(Row row) {
    return row.get(Column.SECRET_KEY) == null
        && (layout.has(Layout.Trait.ANY_CASE)
            || (layout == Layout.SPREADSHEET && row.get(Column.CODE) != null));
  }

  int domainOf(ShortAddress address) {
    Optional<Domain> own =
        address.host() == null
            ? Optional.empty()
            : hosts.getOrDefault(address.host(), Optional.empty());
    return own.or(() -> Optional.ofNullable(options.domain()))
        .map(Domain::id)
        .orElse(Domain.DEFAULT_ID);
  }

  private void note(Row row) {
    if (++rows > MAX_ROWS) {
      throw new UnreadableFile(row.line(), "The file has more than 10,000,000 rows. Split it.");
    }
    List<ShortAddress> addresses = addresses(row);
    unread.note(row, row.fault() == null && addresses.get(0).code() == null);
    for (ShortAddress address : addresses) {
      if (address.host() == null) {
        namesDefaultDomain |= address.code() != null;
      } else if (!hosts.containsKey(address.host())) {
        if (hosts.size() == MAX_HOSTS) {
          throw new UnreadableFile(
              row.line(),
              "The file names more than 1,000 short domains. Are its short and long addresses in"
                  + " the right columns?");
        }
        hosts.put(address.host(), registered(address.host()));
      }
      if (address.code() != null && usuallyIgnoresCase(row)) {
        pairs.add(new ShortCode(domainOf(address), address.code()));
      }
    }
    for (Column column : DATES) {
      String date = row.get(column);
      // Year first, as programs write it, leaves no doubt.
      if (date != null && !YEAR_FIRST.matcher(date).lookingAt()) {
        orders.retainAll(Dates.ordersThatFit(date));
        if (dateDoubt == null && Dates.isAmbiguous(date)) {
          String doubt =
              "The date %s could have its day or its month first, and the other dates do not settle it. Set dateOrder to dmy or mdy."
                  .formatted(StringUtils.truncate(date, 40));
          dateDoubt = new UnreadableFile(row.line(), doubt).settledBy("dateOrder");
        }
      }
    }
  }

  private List<ShortAddress> addresses(Row row) {
    List<ShortAddress> addresses = new ArrayList<>(ShortAddress.of(row, layout));
    try {
      ExportedCode.of(row).forEach(other -> addresses.add(other.address()));
    } catch (Problem unreadable) {
      // The row is rejected when it is imported.
    }
    return addresses;
  }

  private Optional<Domain> registered(String host) {
    try {
      return domains.find(host);
    } catch (Problem notAHost) {
      return Optional.empty();
    }
  }

  /** Two domains' codes, once merged, cannot be told apart again. */
  private void settleDomains() {
    List<String> unknown =
        hosts.keySet().stream().filter(host -> requireNonNull(hosts.get(host)).isEmpty()).toList();
    if (unknown.isEmpty()) {
      return;
    }
    String names = StringUtils.truncate(String.join(", ", unknown), 500);
    boolean shared =
        unknown.size() > 1
            || namesDefaultDomain
            || hosts.values().stream().flatMap(Optional::stream).anyMatch(Domain::isDefault);
    if (shared && options.domain() == null) {
      throw new UnreadableFile(
              0,
              "The file has links on several domains, of which these are not registered: "
                  + names
                  + (names.contains(Column.DOMAIN_ID)
                      ? ". Write each host in place of its number, or dump Kutt's table domains too"
                      : ". Register them")
                  + ", or set domain to merge them into one, which cannot be undone.")
          .settledBy("domain");
    }
    String target =
        options.domain() == null
            ? "the default domain, " + domains.named(null).host()
            : options.domain().host();
    remarks.add("Links on " + names + ", not registered here, go to " + target + ".");
  }
}
