package dev.terse.web.links;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.link.ChosenCodes;
import dev.terse.link.Link;
import dev.terse.link.LinkInserts;
import dev.terse.link.LinkView;
import dev.terse.link.LinkViews;
import dev.terse.link.Links;
import dev.terse.link.PathClaims;
import dev.terse.platform.http.Problem;
import dev.terse.web.page.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says whether a code can be had, before a form is sent or after it was refused. */
@Component
record CodeCheck(
    ChosenCodes chosen, Links links, LinkViews views, PathClaims claims, Domains domains) {
  /**
   * What stands beside the field.
   *
   * @param free null unless the code is free
   * @param holder the link that has the code, if the caller may see it
   */
  record Verdict(@Nullable ShortCode free, @Nullable String refusal, @Nullable LinkView holder) {}

  /** Null if no code was typed, or if the caller must not be able to try codes out. */
  @Nullable Verdict of(Caller caller, @Nullable String domain, @Nullable String typed) {
    if (typed == null || !caller.isKnown() || !caller.can(Permission.CREATE)) {
      return null;
    }
    try {
      ShortCode code = new ShortCode(domains.named(domain).id(), chosen.alias(typed));
      return links
          .holderOf(code)
          .map(link -> taken(caller, link))
          .orElseGet(() -> unlessClaimed(caller, code));
    } catch (Problem refused) {
      return refusal(refused, null);
    }
  }

  private Verdict taken(Caller caller, Link link) {
    boolean visible =
        caller.can(Permission.READ) && caller.reaches(link.settings().owner()) && !link.isErased();
    return refusal(LinkInserts.aliasTaken(), visible ? views.of(link, caller) : null);
  }

  private Verdict unlessClaimed(Caller caller, ShortCode code) {
    Problem refused =
        claims
            .refusals(
                List.of(new PathClaims.Claim(List.of(code), List.of(), caller.owner(), caller)))
            .get(0);
    return refused == null ? new Verdict(code, null, null) : refusal(refused, null);
  }

  private static Verdict refusal(Problem problem, @Nullable LinkView holder) {
    return new Verdict(null, Words.plain(problem.document().detail()), holder);
  }
}
