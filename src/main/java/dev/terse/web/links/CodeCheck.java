package dev.terse.web.links;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Link;
import dev.terse.link.LinkAccess;
import dev.terse.link.LinkInserts;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.PathClaims;
import dev.terse.link.visit.LooseCodes;
import dev.terse.platform.http.Problem;
import dev.terse.web.page.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says whether a code can be had, before a form is sent or after it was refused. */
@Component
record CodeCheck(
    ChosenCodes chosen,
    Links links,
    LinkAccess access,
    LinkViews views,
    PathClaims claims,
    LooseCodes looseCodes,
    Domains domains) {
  /**
   * What stands beside the field.
   *
   * @param free null unless the code is free
   * @param holder the link that has the code, if the caller may see it
   * @param twin a go-link's code that a free one differs from only in case and punctuation
   */
  record Verdict(
      @Nullable ShortCode free,
      @Nullable String refusal,
      @Nullable LinkView holder,
      @Nullable String twin) {}

  /** Null if no code was typed, or if the caller must not be able to try codes out. */
  @Nullable Verdict of(Caller caller, @Nullable String domain, @Nullable String typed) {
    if (typed == null || !caller.isKnown() || !caller.can(Permission.CREATE)) {
      return null;
    }
    try {
      ShortCode code = new ShortCode(domains.named(domain).id(), chosen.alias(typed));
      Problem barred = access.refusalOfCode(caller, code.domainId(), code.domainId());
      if (barred != null) {
        throw barred;
      }
      return links
          .holderOf(code)
          .map(link -> taken(caller, link))
          .orElseGet(() -> unlessClaimed(caller, code));
    } catch (Problem refused) {
      return refusal(refused, null);
    }
  }

  private Verdict taken(Caller caller, Link link) {
    boolean visible = caller.can(Permission.READ) && access.sees(caller, link) && !link.isErased();
    return refusal(LinkInserts.aliasTaken(), visible ? views.of(link, caller) : null);
  }

  private Verdict unlessClaimed(Caller caller, ShortCode code) {
    Problem refused =
        claims
            .refusals(
                List.of(new PathClaims.Claim(List.of(code), List.of(), caller.owner(), caller)))
            .get(0);
    return refused == null
        ? new Verdict(code, null, null, twinOf(caller, code))
        : refusal(refused, null);
  }

  private @Nullable String twinOf(Caller caller, ShortCode code) {
    return !domains.byId(code.domainId()).staffOnly() || !caller.can(Permission.READ)
        ? null
        : looseCodes
            .meantBy(code)
            .filter(twin -> twin.loose().equals(code.loose()))
            .filter(
                twin -> links.holderOf(twin).filter(link -> access.sees(caller, link)).isPresent())
            .map(ShortCode::text)
            .orElse(null);
  }

  private static Verdict refusal(Problem problem, @Nullable LinkView holder) {
    return new Verdict(null, Words.plain(problem.document().detail()), holder, null);
  }
}
