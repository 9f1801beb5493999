package dev.terse.access;

import dev.terse.platform.http.Problem;
import dev.terse.platform.http.Proxies;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The rate limits. Each method spends one token or throws a 429. */
@Component
public record RateLimits(AccessSettings settings, Buckets buckets, Proxies proxies) {

  /** How many times one client's share of password attempts all clients get together. */
  private static final int CLIENTS_PER_LINK = 10;

  /** Counts the current request as one that makes links. */
  public void creation(Caller caller) {
    if (caller.key() != null) {
      spend("key " + caller.key().id(), settings.rateKey());
    } else if (caller.person() != null) {
      spend("person " + caller.person().id(), settings.rateKey());
    } else if (!caller.can(Permission.CREATE)) {
      var current = (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
      spend("anonymous " + network(proxies.client(current.getRequest())), settings.rateAnonymous());
    }
  }

  void signIn(InetAddress client) {
    spend("sign-in " + network(client), settings.rateSignIn());
  }

  /**
   * Limits the calls that one client can make Terse send to the provider. Success gives the token
   * back, since an office shares one address.
   */
  public <T> T singleSignOn(InetAddress client, Supplier<T> exchange) {
    String subject = "single-sign-on " + network(client);
    spend(subject, settings.rateSignIn());
    T result = exchange.get();
    if (settings.rateSignIn() > 0) {
      buckets.take(subject, settings.rateSignIn(), -1);
    }
    return result;
  }

  /**
   * Spends a token before the check, so that parallel guesses all count. A right password gets it
   * back.
   */
  public boolean passwordAttempt(long linkId, InetAddress client, BooleanSupplier check) {
    int rate = settings.ratePassword();
    String everybody = "password " + linkId;
    String one = everybody + " " + network(client);
    spend(one, rate);
    spend(everybody, rate * CLIENTS_PER_LINK);
    boolean right = check.getAsBoolean();
    if (right && rate > 0) {
      buckets.take(one, rate, -1);
      buckets.take(everybody, rate * CLIENTS_PER_LINK, -1);
    }
    return right;
  }

  private void spend(String subject, int rate) {
    long micros = rate == 0 ? 0 : buckets.take(subject, rate, 1);
    if (micros > 0) {
      throw Problem.tooManyRequests(1 + TimeUnit.MICROSECONDS.toSeconds(micros));
    }
  }

  /** One IPv6 customer has a whole /64. */
  private static String network(InetAddress client) {
    byte[] bytes = client.getAddress();
    return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8));
  }
}
