package dev.terse.host;

import dev.terse.code.CodeRules;
import dev.terse.code.ShortCode;
import dev.terse.destination.Destination;
import dev.terse.destination.DestinationParser;
import dev.terse.destination.ForwardedPath;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The one check that every destination passes, whichever way it is set. */
@Component
public final class DestinationPolicy {
  private final DestinationParser parser;
  private final Domains domains;
  private final BlockedHosts blocked;
  private final boolean codesHaveSlashes;

  @Autowired
  DestinationPolicy(
      @Value("${terse.extra-schemes:}") List<String> extraSchemes,
      Domains domains,
      BlockedHosts blocked) {
    this(
        WrongSetting.reading("TERSE_EXTRA_SCHEMES", () -> new DestinationParser(extraSchemes)),
        domains,
        blocked,
        true);
  }

  private DestinationPolicy(
      DestinationParser parser, Domains domains, BlockedHosts blocked, boolean codesHaveSlashes) {
    this.parser = parser;
    this.domains = domains;
    this.blocked = blocked;
    this.codesHaveSlashes = codesHaveSlashes;
  }

  /**
   * The policy for exports from before codes could hold a slash. Their links may lead to a longer
   * path on this instance's host, and must still open. That closes no loop as long as no such path
   * reaches the link itself, so it must not have a code with a slash, and must not forward paths.
   */
  public DestinationPolicy beforePaths() {
    return new DestinationPolicy(parser, domains, blocked, false);
  }

  public Destination accept(String field, @Nullable String input) {
    Destination destination =
        Input.reading(field, () -> parser.parse(Input.required(field, input)));
    if (isShortLink(destination)) {
      throw Problem.invalid(field, "is one of this instance's own short links");
    }
    if (blocked.blocks(destination.hostName())) {
      throw new Problem(
          ProblemType.BLOCKED_DESTINATION, field, "leads to a host that is blocked here");
    }
    return destination;
  }

  /** Checks that a visitor's path may be put into a destination that has been accepted. */
  public void acceptForwarding(String field, String href) {
    if (ForwardedPath.hasPlaceholderInHost(href)) {
      throw Problem.invalid(field, "cannot fill {path} in a destination's host");
    }
    // A visit to the code alone leaves the placeholder empty, which joins the text around it.
    for (String rest : List.of("", "x")) {
      refuseShortLink(field, Input.reading(field, () -> ForwardedPath.fill(href, rest)));
    }
  }

  /** Checks a stored destination again, which may have been accepted {@link #beforePaths}. */
  public void refuseShortLink(String field, String href) {
    if (href.matches("(?s)https?:.*")
        && isShortLink(Input.reading(field, () -> parser.parse(href)))) {
      throw Problem.invalid(field, "would lead to this instance's own short links");
    }
  }

  /** Whether the code exists yet does not matter: making it later would close a loop. */
  private boolean isShortLink(Destination destination) {
    Domains.OwnPath own = domains.ownPath(destination);
    if (own == null || !CodeRules.isVisitPath(own.path())) {
      return false;
    }
    ShortCode code = ShortCode.ofPath(0, own.path());
    return code.isPossible() && (codesHaveSlashes || code.leading().isEmpty());
  }
}
