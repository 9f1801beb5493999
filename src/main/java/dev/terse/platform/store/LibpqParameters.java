package dev.terse.platform.store;

import java.util.Map;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * Translates the parameters of libpq, which hosting platforms put in their URLs, for the JDBC
 * driver. The driver ignores a name that it does not know, even one that demands more security.
 *
 * <p>{@code application_name} is left out, because a restore tells by that name that Terse runs.
 */
final class LibpqParameters {
  private static final Map<String, String> NAMES =
      Map.of(
          "channel_binding", "channelBinding",
          "connect_timeout", "connectTimeout",
          "gssencmode", "gssEncMode",
          "keepalives", "tcpKeepAlive",
          "krbsrvname", "kerberosServerName",
          "load_balance_hosts", "loadBalanceHosts",
          "require_auth", "requireAuth",
          "sslnegotiation", "sslNegotiation",
          "target_session_attrs", "targetServerType");

  private static final Map<String, String> VALUES =
      Map.of(
          "keepalives=1", "true",
          "load_balance_hosts=random", "true",
          "target_session_attrs=read-write", "primary",
          "target_session_attrs=read-only", "secondary",
          "target_session_attrs=standby", "secondary",
          "target_session_attrs=prefer-standby", "preferSecondary");

  private LibpqParameters() {}

  /** A parameter that is also given under the driver's own name keeps that value. */
  static void translate(Map<String, String> parameters) {
    NAMES.forEach(
        (libpq, driver) -> {
          String value = parameters.remove(libpq);
          if (value != null) {
            parameters.putIfAbsent(driver, VALUES.getOrDefault(libpq + "=" + value, value));
          }
        });
    if (parameters.remove("sslrootcert", "system")) {
      parameters.putIfAbsent("sslmode", "verify-full");
      // The other modes check no certificate, but this factory would.
      if (parameters.getOrDefault("sslmode", "").startsWith("verify-")) {
        parameters.putIfAbsent("sslfactory", DefaultJavaSSLFactory.class.getName());
      }
    }
  }
}
