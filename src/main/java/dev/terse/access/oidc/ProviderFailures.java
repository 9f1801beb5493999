package dev.terse.access.oidc;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.web.client.HttpClientErrorException;

/** Logs what went wrong with the provider, and returns the problem that the person sees. */
final class ProviderFailures {
  private static final Logger log = LoggerFactory.getLogger(ProviderFailures.class);

  private ProviderFailures() {}

  static Problem wrongDiscoveredIssuer(@Nullable Object issuer) {
    logFailure("The provider names the issuer " + issuer);
    return new Problem(
        ProblemType.UNAVAILABLE,
        "The sign-in provider names another issuer than TERSE_OIDC_ISSUER does. The two must be"
            + " the same, down to a final slash.");
  }

  static Problem wrongTokenIssuer(@Nullable String issuer) {
    logFailure("Its ID token has the issuer " + issuer);
    return refused("Its ID token comes from another issuer than TERSE_OIDC_ISSUER.");
  }

  static Problem wrongAudience(@Nullable Object audience) {
    logFailure("Its ID token has the audience " + audience);
    return refused("Its ID token is for another audience than TERSE_OIDC_CLIENT_ID.");
  }

  static Problem explain(RuntimeException failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    logFailure(root.toString());
    if (root instanceof IOException
        || !(failure instanceof OAuth2AuthenticationException refusal)) {
      return new Problem(
          ProblemType.UNAVAILABLE,
          "The sign-in provider is not answering properly. Try again shortly, or sign in with a"
              + " key.");
    }
    String error = refusal.getError().getErrorCode();
    // Spring reads the provider's error only from a 400, and a wrong secret usually gets 401.
    boolean unauthorized =
        error.equals("invalid_token_response")
            && root instanceof HttpClientErrorException.Unauthorized;
    return refused(
        switch (unauthorized ? "invalid_client" : error) {
          case "invalid_client" ->
              "It did not accept Terse's client ID or secret. An admin should check"
                  + " TERSE_OIDC_CLIENT_ID and TERSE_OIDC_CLIENT_SECRET.";
          case "invalid_nonce" -> "Its ID token has the nonce of another sign-in.";
          case "invalid_id_token" ->
              "Its ID token has expired, has a wrong signature or lacks a claim.";
          case "invalid_grant" -> "Its code has expired or was used before. Sign in again.";
          default ->
              "It did not accept Terse's request. An admin can find the cause in the server's log.";
        });
  }

  private static Problem refused(String cause) {
    return new Problem(ProblemType.FORBIDDEN, "The provider's answer was refused. " + cause);
  }

  private static void logFailure(String cause) {
    log.warn("A single sign-on failed: {}", Claims.line(cause, 1000));
  }
}
