package dev.terse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.DefaultOAuth2TokenCallback;

/**
 * NAV's mock OpenID Connect provider, on loopback. Its login form takes a subject and any claims.
 */
public final class IdProvider implements AutoCloseable {
  public static final String ROLES =
      "it=admin,leads=manager,audit@example.com=viewer,@example.com=member,staff=member";

  /** The provider's own page would load fonts from the internet. */
  private static final String LOGIN_PAGE =
      "<!doctype html><link rel=icon href=data:,><main><form method=post><input id=username"
          + " name=username><input id=claims name=claims><button>Log in</button></form></main>";

  private final MockOAuth2Server server;

  /** A sign-in that has been to the provider, and has yet to come back. */
  public record Return(String path, String cookie) {
    public Reply at(Client client) {
      return client.with("Cookie", cookie).get(path);
    }
  }

  public IdProvider() throws IOException {
    this(true);
  }

  /** Without a login form, it signs in whomever it was told to {@link #recognise}. */
  public IdProvider(boolean asks) throws IOException {
    Path page = Files.writeString(Files.createTempFile("terse-login", ".html"), LOGIN_PAGE);
    page.toFile().deleteOnExit();
    server = new MockOAuth2Server(new OAuth2Config(asks, page.toString()));
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  /** Holds for the next sign-in. */
  public void recognise(String subject, Map<String, Object> claims) {
    server.enqueueCallback(new DefaultOAuth2TokenCallback("staff", subject, "JWT", null, claims));
  }

  public String issuer() {
    return server.issuerUrl("staff").toString();
  }

  public String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "terse.oidc.issuer=" + issuer(),
                "terse.oidc.client-id=terse",
                "terse.oidc.client-secret=the-client-secret",
                "terse.oidc.roles=" + ROLES),
            Stream.of(more))
        .toArray(String[]::new);
  }

  /**
   * Follows a node's redirect to the provider, and logs in there. The claims may be written with
   * single quotes.
   */
  public Return logIn(Reply start, String subject, String claims) {
    String back =
        new Client(start.expect(303).location(), Map.of())
            .form(
                "",
                "username="
                    + subject
                    + "&claims="
                    + URLEncoder.encode(claims.replace('\'', '"'), UTF_8))
            .expect(302)
            .location();
    return new Return(back.replaceFirst("^https?://[^/]+", ""), start.cookie("terse_oidc"));
  }

  @Override
  public void close() {
    server.shutdown();
  }
}
