package dev.terse.platform.http;

import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.configuration.WrongSetting;
import io.netty.util.NetUtil;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.InetAddressSet;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Who is really asking, and for which host. Only trusted peers' forwarding headers count. */
@Component
public final class Proxies {
  private final InetAddressSet trusted;

  Proxies(@Value("${terse.trusted-proxies:}") String setting) {
    trusted = ranges("TERSE_TRUSTED_PROXIES", setting);
  }

  /** Reads a setting that lists addresses and ranges, with commas between them. */
  public static InetAddressSet ranges(String variable, String setting) {
    InetAddressSet ranges = new InetAddressSet();
    for (String range :
        Stream.of(setting.split(",", -1))
            .map(String::strip)
            .filter(each -> !each.isEmpty())
            .toList()) {
      String rule =
          "must list IP addresses or ranges such as 10.0.0.0/8, which " + range + " is not";
      WrongSetting.unless(literal(range.split("/", 2)[0]) != null, variable, rule);
      try {
        ranges.add(range);
      } catch (IllegalArgumentException malformed) {
        throw new WrongSetting(variable, rule);
      }
    }
    return ranges;
  }

  public boolean trustsAny() {
    return !trusted.isEmpty();
  }

  /** A header's value, if a trusted proxy sent the request. */
  public @Nullable String trustedHeader(Request request, String name) {
    return trusted.isEmpty() || !trusted.test(peer(request))
        ? null
        : request.getHeaders().get(name);
  }

  /** The nearest address in the chain that is not a trusted proxy's. Never store or log it. */
  public InetAddress client(Request request) {
    InetAddress client = peer(request);
    if (trusted.isEmpty() || !request.getHeaders().contains(HttpHeader.X_FORWARDED_FOR)) {
      return client;
    }
    String[] hops =
        String.join(",", request.getHeaders().getValuesList(HttpHeader.X_FORWARDED_FOR))
            .split(",", -1);
    for (int i = hops.length - 1; i >= 0 && trusted.test(client); i--) {
      InetAddress hop = literal(withoutPort(hops[i].strip()));
      if (hop == null) {
        break;
      }
      client = hop;
    }
    return client;
  }

  public InetAddress client(HttpServletRequest request) {
    return client(ServletContextRequest.getServletContextRequest(request));
  }

  /** The host that the visitor asked for, in lower case, with no port and no final dot. */
  public String host(Request request) {
    String forwarded = trustedHeader(request, "X-Forwarded-Host");
    String host =
        forwarded == null
            ? request.getHttpURI().getHost()
            : withoutPort(forwarded.split(",", 2)[0].strip());
    host = requireNonNullElse(host, "").toLowerCase(Locale.ROOT);
    return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
  }

  private static InetAddress peer(Request request) {
    return ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress())
        .getAddress();
  }

  private static String withoutPort(String address) {
    int colon = address.lastIndexOf(':');
    boolean hasPort =
        colon > 0 && (address.indexOf(':') == colon || address.charAt(colon - 1) == ']');
    return hasPort ? address.substring(0, colon) : address;
  }

  /** Unlike {@link InetAddress#getByName}, never asks DNS. */
  private static @Nullable InetAddress literal(String text) {
    return NetUtil.createInetAddressFromIpAddressString(text);
  }
}
