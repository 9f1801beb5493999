package dev.terse.access;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Site;
import dev.terse.platform.store.Digest;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseCookie;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.util.WebUtils;

/** Logins to the web app. They live in PostgreSQL, so they hold across nodes and restarts. */
@Component
public record SignIns(
    JdbcTemplate sql,
    TransactionTemplate transaction,
    Keys keys,
    KeyUse use,
    People people,
    Audit audit,
    Callers callers,
    Site site,
    Clock clock) {
  private static final String COOKIE = "terse_login";
  private static final Duration LIFETIME = Duration.ofDays(30);

  public void begin(String secret, HttpServletRequest request, HttpServletResponse response) {
    Caller caller = callers.check(secret, request);
    if (caller.person() != null) {
      throw new Problem(
          ProblemType.FORBIDDEN,
          "A personal key works in the API, but cannot sign in. Use single sign-on.");
    }
    setCookie(response, transaction.execute(status -> store(caller, LIFETIME, request)), LIFETIME);
  }

  /**
   * Signs in somebody whom the provider has vouched for. Returns false if they have no role, and
   * throws if they are disabled.
   */
  public boolean begin(
      People.Identity identity,
      Duration lifetime,
      HttpServletRequest request,
      HttpServletResponse response) {
    // A refusal is thrown after the commit, because a role that was lost must stay lost.
    record Arrival(@Nullable Person person, @Nullable String token) {}
    Arrival arrival =
        transaction.execute(
            status -> {
              Person person = people.arrive(identity).orElse(null);
              if (person != null && person.hasAccess(clock.instant())) {
                return new Arrival(person, store(Caller.signedIn(person), lifetime, request));
              } else if (person != null) {
                audit.record(
                    Caller.signedIn(person),
                    Audit.Action.LOGIN_REFUSED,
                    person.label() + (person.disabled() ? " is disabled" : " has no role"));
              }
              return new Arrival(person, null);
            });
    if (arrival.token() != null) {
      setCookie(response, arrival.token(), lifetime);
    } else if (arrival.person() != null && arrival.person().disabled()) {
      throw new Problem(ProblemType.FORBIDDEN, "An admin has disabled your account in Terse.");
    }
    return arrival.token() != null;
  }

  /** Returns the token for the cookie, which never holds a key. */
  private String store(Caller caller, Duration lifetime, HttpServletRequest request) {
    String token = keys.newSecret();
    OffsetDateTime now = clock.instant().atOffset(ZoneOffset.UTC);
    sql.update("delete from sign_in where expires_at < ? or hash = ?", now, tokenHash(request));
    sql.update(
        "insert into sign_in (hash, key_id, person_id, expires_at) values (?, ?, ?, ?)",
        Digest.hex(token),
        caller.keyId(),
        caller.personId(),
        now.plus(lifetime));
    audit.record(
        caller,
        Audit.Action.LOGIN_STARTED,
        caller.person() == null ? "with a key" : "with single sign-on");
    return token;
  }

  public void end(HttpServletRequest request, HttpServletResponse response) {
    sql.update("delete from sign_in where hash = ?", tokenHash(request));
    setCookie(response, "", Duration.ZERO);
  }

  Caller caller(HttpServletRequest request) {
    String hash = tokenHash(request);
    Caller holder = hash == null ? null : holderOf(hash);
    return holder == null ? callers.keyless(request) : holder;
  }

  /** Whether a request outside the servlet context comes from somebody who is signed in. */
  public boolean hasLogin(Request request) {
    return Request.getCookies(request).stream()
        .filter(cookie -> cookie.getName().equals(COOKIE))
        .findFirst()
        .map(cookie -> holderOf(Digest.hex(cookie.getValue())))
        .isPresent();
  }

  private @Nullable Caller holderOf(String hash) {
    String login = " from sign_in where hash = ? and expires_at > ?)";
    OffsetDateTime now = clock.instant().atOffset(ZoneOffset.UTC);
    Caller holder = keys.storedWhere("k.id = (select key_id" + login, hash, now);
    if (holder != null) {
      use.note(holder);
      return holder;
    }
    return callers.personWhere("p.id = (select person_id" + login, hash, now);
  }

  /** Keeps the cookie from scripts, from visits to short links, and from other sites' forms. */
  public ResponseCookie.ResponseCookieBuilder guard(ResponseCookie.ResponseCookieBuilder cookie) {
    return cookie
        .path(site.path() + "/app")
        .httpOnly(true)
        .sameSite("Lax")
        .secure(site.base().scheme().equals("https"));
  }

  private void setCookie(HttpServletResponse response, String value, Duration age) {
    response.addHeader(
        "Set-Cookie", guard(ResponseCookie.from(COOKIE, value)).maxAge(age).build().toString());
  }

  private static @Nullable String tokenHash(HttpServletRequest request) {
    Cookie cookie = WebUtils.getCookie(request, COOKIE);
    return cookie == null ? null : Digest.hex(cookie.getValue());
  }
}
