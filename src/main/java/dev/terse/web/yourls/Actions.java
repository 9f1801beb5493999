package dev.terse.web.yourls;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.host.DestinationPolicy;
import dev.terse.host.Domain;
import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkFinder.Ranking;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.shorten.Outcome;
import dev.terse.shorten.ShortenRequest;
import dev.terse.shorten.ShortenTransactions;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Translates YOURLS's actions into calls of the services that Terse's own API uses. */
@Component
record Actions(
    ShortenTransactions shortener,
    Links links,
    LinkViews views,
    LinkFinder finder,
    LinkFilters filters,
    Domains domains,
    DestinationPolicy destinations) {
  private static final int MAX_LISTED = 1000;
  private static final int MAX_START = 100_000_000;
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Terse does not store the address of a link's maker, but clients fail without the field. */
  private static final String NO_ADDRESS = "";

  private enum Filter {
    TOP(Ranking.MOST_CLICKED),
    BOTTOM(Ranking.LEAST_CLICKED),
    LAST(Ranking.NEWEST),
    RAND(Ranking.RANDOM),
    RANDOM(Ranking.RANDOM);

    private final Ranking ranking;

    Filter(Ranking ranking) {
      this.ranking = ranking;
    }
  }

  YourlsReply shorten(Caller caller, Domain domain, Parameters given) {
    String url = given.get("url");
    // PHP sends false as 0, which YOURLS takes for no keyword.
    String keyword = "0".equals(given.get("keyword")) ? null : given.get("keyword");
    String title = Setting.tidiedTitle(text(given.get("title")).replaceAll("\\s+", " ").strip());
    LinkPatch settings =
        new LinkPatch().set(Setting.URL, url).set(Setting.TITLE, title.isEmpty() ? null : title);
    Supplier<ShortenRequest> request =
        () -> new ShortenRequest(keyword, null, null, nameOf(domain), null, settings);
    try {
      Outcome.Stored stored =
          keyword == null
              ? shortener.oneUnlessShortened(caller, request)
              : shortener.one(caller, request);
      return shortened(views.of(stored.link(), caller), stored.created());
    } catch (Problem refused) {
      Problem.Document cause = refused.document();
      if (url != null && "url".equals(cause.field()) && domains.codeIn(url) != null) {
        return YourlsReply.failure(400, "noloop", cause.detail());
      }
      if (keyword == null || !refused.is(ProblemType.ALIAS_TAKEN)) {
        throw refused;
      }
      // A client that repeats its request gets the link that it made before.
      String href = destinations.accept("url", url).href();
      return find(caller, domain, keyword)
          // A key that cannot read links must not learn whether it has guessed a hidden URL.
          .filter(link -> caller.can(Permission.READ) || !link.settings().isProtected())
          .map(link -> views.of(link, caller))
          .filter(link -> link.owner().equals(caller.owner()) && href.equals(link.url()))
          .filter(link -> link.state().equals("active"))
          .map(link -> shortened(link, false))
          .orElseThrow(() -> refused);
    }
  }

  YourlsReply expand(Caller caller, Domain domain, Parameters given) {
    LinkView link = named(caller, domain, given);
    ObjectNode fields =
        YourlsReply.object()
            .put("keyword", link.code())
            .put("shorturl", link.shortUrl())
            .put("longurl", text(link.url()))
            .put("title", text(link.title()));
    return YourlsReply.success(fields, text(link.url()));
  }

  YourlsReply urlStats(Caller caller, Domain domain, Parameters given) {
    LinkView link = named(caller, domain, given);
    return YourlsReply.success(YourlsReply.object().set("link", describe(link)), clicks(link));
  }

  YourlsReply stats(Caller caller, Parameters given) {
    Ranking ranking = given.choice("filter", Filter.TOP).ranking;
    int limit = given.number("limit", 10, MAX_LISTED);
    int start = given.number("start", 0, MAX_START);
    ObjectNode listed = YourlsReply.object();
    if (limit > 0) {
      finder
          .ranked(caller, live(caller), ranking, start, limit)
          .forEach(link -> listed.set("link_" + (listed.size() + 1), describe(link)));
    }
    YourlsReply totals = totals(caller, "stats");
    totals.fields().set("links", listed);
    return totals;
  }

  YourlsReply dbStats(Caller caller) {
    return totals(caller, "db-stats");
  }

  private YourlsReply totals(Caller caller, String name) {
    ObjectNode fields = YourlsReply.object();
    long count = finder.count(live(caller));
    fields
        .putObject(name)
        .put("total_links", count)
        .put("total_clicks", finder.clicks(live(caller)));
    return YourlsReply.success(fields, count);
  }

  /** The link that {@code shorturl} names, by its whole URL or by its code. */
  private LinkView named(Caller caller, Domain domain, Parameters given) {
    String text = given.get("shorturl");
    if (text == null) {
      throw Problem.invalid("shorturl", "is required");
    }
    ShortCode code = text.contains("/") ? domains.codeIn(text) : null;
    return (code != null
            ? find(caller, domains.byId(code.domainId()), code.text())
            : text.contains("://") ? Optional.<Link>empty() : find(caller, domain, text))
        .map(link -> views.of(link, caller))
        .orElseThrow(LinkAccess::notFound);
  }

  /** YOURLS keeps nothing of a deleted link, so its clients expect that none is found. */
  private Optional<Link> find(Caller caller, Domain domain, String code) {
    try {
      return Optional.of(links.get(caller, nameOf(domain), code)).filter(link -> !link.isDeleted());
    } catch (Problem refused) {
      if (refused.status() == 404 || refused.status() == 410) {
        return Optional.empty();
      }
      throw refused;
    }
  }

  private static YourlsReply shortened(LinkView link, boolean created) {
    ObjectNode fields =
        YourlsReply.object()
            .put("status", "success")
            .put("code", "")
            .put("message", created ? "The link was made." : "The link existed already.")
            .put("errorCode", "")
            .put("title", text(link.title()))
            .put("shorturl", link.shortUrl());
    fields
        .putObject("url")
        .put("keyword", link.code())
        .put("url", text(link.url()))
        .put("title", text(link.title()))
        .put("date", DATE.format(link.createdAt()))
        .put("ip", NO_ADDRESS);
    return YourlsReply.success(fields, link.shortUrl());
  }

  private static ObjectNode describe(LinkView link) {
    return YourlsReply.object()
        .put("shorturl", link.shortUrl())
        .put("url", text(link.url()))
        .put("title", text(link.title()))
        .put("timestamp", DATE.format(link.createdAt()))
        .put("ip", NO_ADDRESS)
        .put("clicks", clicks(link));
  }

  private LinkFilter live(Caller caller) {
    return filters.reachableBy(caller).deleted(false);
  }

  private static @Nullable String nameOf(Domain domain) {
    return domain.isDefault() ? null : domain.host();
  }

  private static long clicks(LinkView link) {
    return requireNonNullElse(link.clicks(), 0L);
  }

  /** Clients expect every field, so a missing title or a hidden destination is empty. */
  private static String text(@Nullable String value) {
    return requireNonNullElse(value, "");
  }
}
