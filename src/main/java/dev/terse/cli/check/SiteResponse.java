package dev.terse.cli.check;

import dev.terse.cli.check.Verdict.Reason;
import dev.terse.platform.outbound.Outbound;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * The outcome of one request to a destination.
 *
 * @param status 0 if the host did not answer
 * @param verdict what it means, unless it is a redirect that is followed
 * @param location set only for a redirect
 * @param retryAfter how long a busy host has asked to be left alone
 */
record SiteResponse(
    int status, Verdict verdict, @Nullable String location, @Nullable Duration retryAfter) {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** Some sites answer programs with 999, which is in no standard. */
  private static final Set<Integer> DENIALS = Set.of(401, 403, 407, 451, 999);

  /** Java tells a name server's failure from an unknown name only in the system's own words. */
  private static final Pattern TEMPORARY = Pattern.compile("(?i): .*(tempor|try again)");

  static SiteResponse of(int status, HttpFields headers, Instant now) {
    // Cloudflare and AWS mark their challenges, which can come with any status.
    if (headers.contains("cf-mitigated") || headers.contains("x-amzn-waf-action")) {
      return new SiteResponse(
          status, Reason.DENIED.because("The site asks for a browser."), null, null);
    }
    Reason reason = reason(status);
    return new SiteResponse(
        status,
        reason.because("The site answered " + status + "."),
        REDIRECTS.contains(status) ? headers.get("Location") : null,
        reason == Reason.BUSY ? retryAfter(headers.get("Retry-After"), now) : null);
  }

  static SiteResponse of(Throwable failure) {
    return none(verdict(failure));
  }

  static SiteResponse none(Verdict verdict) {
    return new SiteResponse(0, verdict, null, null);
  }

  Reason reason() {
    return verdict.reason();
  }

  boolean isPermanentRedirect() {
    return status == 301 || status == 308;
  }

  private static Reason reason(int status) {
    if (status / 100 == 2) {
      return Reason.WORKS;
    } else if (status == 404 || status == 410) {
      return Reason.NOT_FOUND;
    } else if (status == 429 || status == 503) {
      return Reason.BUSY;
    }
    return DENIALS.contains(status) ? Reason.DENIED : Reason.OTHER_STATUS;
  }

  private static @Nullable Duration retryAfter(@Nullable String header, Instant now) {
    if (header == null) {
      return null;
    } else if (header.matches("\\d+")) {
      return Duration.ofSeconds(header.length() > 9 ? Integer.MAX_VALUE : Long.parseLong(header));
    }
    long millis = HttpDateTime.parseToEpoch(header);
    return millis < 0 ? null : Duration.between(now, Instant.ofEpochMilli(millis));
  }

  private static Verdict verdict(Throwable failure) {
    if (failure instanceof Outbound.NotPublic) {
      return Reason.NOT_PUBLIC.because("The address is not public. See --allow.");
    } else if (failure instanceof UnknownHostException) {
      return TEMPORARY.matcher(String.valueOf(failure.getMessage())).find()
          ? Reason.NO_ANSWER.because("The name server did not answer.")
          : Reason.NO_SUCH_HOST.because("There is no such host.");
    } else if (failure instanceof ConnectException) {
      return Reason.CONNECTION_REFUSED.because("The host refused the connection.");
    } else if (failure instanceof TimeoutException || failure instanceof SocketTimeoutException) {
      return Reason.NO_ANSWER.because("No answer came in time.");
    } else if (failure instanceof SSLException) {
      return Reason.TLS.because(
          "TLS failed: " + NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
    }
    return Reason.NO_ANSWER.because("The connection failed, or the answer could not be read.");
  }
}
