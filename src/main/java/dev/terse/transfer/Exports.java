package dev.terse.transfer;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.domain.Domain;
import dev.terse.domain.Domains;
import dev.terse.http.Json;
import dev.terse.link.Link;
import dev.terse.link.LinkFilter;
import dev.terse.link.LinkFinder;
import dev.terse.link.Options;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Streams links out, in the layout that an import reads back whole. */
@Component
final class Exports {

  private static final List<String> FIELDS =
      List.of(
          "code",
          "domain",
          "shortUrl",
          "url",
          "title",
          "tags",
          "createdAt",
          "clicks",
          "botClicks",
          "owner",
          "startsAt",
          "expiresAt",
          "maxVisits",
          "visitsSpent",
          "hasPassword",
          "passwordHash",
          "redirectStatus",
          "forwardQuery",
          "ignoreCase",
          "disabled",
          "deleted");

  private final LinkFinder finder;
  private final Domains domains;
  private final ImportJobs jobs;
  private final JdbcTemplate sql;

  enum Format {
    CSV,
    JSONL
  }

  Exports(LinkFinder finder, Domains domains, ImportJobs jobs, JdbcTemplate sql) {
    this.finder = finder;
    this.domains = domains;
    this.jobs = jobs;
    this.sql = sql;
  }

  /**
   * Case-sensitive codes go first: ABC can be followed by the alias abc, but not the other way
   * round.
   */
  void links(Caller caller, LinkFilter filter, Format format, Writer out) throws IOException {
    SafeCsv csv = format == Format.CSV ? new SafeCsv(out, FIELDS) : null;
    for (boolean ignoringCase : List.of(false, true)) {
      Iterator<Link> links = finder.all(filter, ignoringCase);
      while (links.hasNext()) {
        List<@Nullable Object> values = values(links.next(), caller);
        if (csv != null) {
          csv.row(
              values.stream()
                  .map(
                      value ->
                          value instanceof List<?> tags
                              ? (tags.isEmpty() ? "" : Json.MAPPER.writeValueAsString(tags))
                              : value));
        } else {
          ObjectNode object = Json.MAPPER.createObjectNode();
          IntStream.range(0, FIELDS.size())
              .filter(i -> values.get(i) != null)
              .forEach(i -> object.putPOJO(FIELDS.get(i), values.get(i)));
          out.write(Json.MAPPER.writeValueAsString(object) + "\n");
        }
      }
    }
    (csv == null ? out : csv).flush();
  }

  /** The default domain has no name here, so that its links follow it to another base URL. */
  private List<@Nullable Object> values(Link link, Caller caller) {
    Options options = link.options();
    return Arrays.asList(
        link.code(),
        link.domainId() == Domain.DEFAULT_ID ? null : domains.byId(link.domainId()).host(),
        domains.shortUrl(link.domainId(), link.code()),
        link.urlFor(caller),
        options.title(),
        options.tags(),
        link.createdAt(),
        link.clicks(),
        link.botClicks(),
        link.owner(),
        options.startsAt(),
        options.expiresAt(),
        options.maxVisits(),
        link.visits(),
        options.passwordHash() != null,
        caller.can(Permission.ADMIN) ? options.passwordHash() : null,
        options.redirectStatus(),
        options.forwardQuery(),
        link.ignoresCase(),
        link.isDisabled(),
        link.isDeleted());
  }

  /**
   * An import's rows. Destinations are read from the links, as far as the caller may see them now.
   */
  void results(Caller caller, UUID id, Writer out) throws IOException {
    SafeCsv csv = new SafeCsv(out, List.of("line", "result", "shortUrl", "url", "detail"));
    for (int number = 1; ; number++) {
      List<Result> results = jobs.results(id, number);
      if (results.isEmpty()) {
        break;
      }
      Map<String, String> urls = new HashMap<>();
      sql.query(
          "select domain_id || '/' || code, url from link where code = any (?) and (? or owner ="
              + " ?)",
          row -> {
            urls.put(row.getString(1), row.getString(2));
          },
          results.stream().map(Result::code).toArray(String[]::new),
          caller.seesAllOwners(),
          caller.owner());
      for (Result result : results) {
        csv.row(
            Stream.of(
                result.line(),
                result.kind().name().toLowerCase(Locale.ROOT),
                result.code() == null ? null : domains.shortUrl(result.domainId(), result.code()),
                urls.get(result.domainId() + "/" + result.code()),
                result.detail()));
      }
    }
    csv.flush();
  }
}
