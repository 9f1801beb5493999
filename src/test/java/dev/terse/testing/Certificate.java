package dev.terse.testing;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemContent;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;

/** A self-signed certificate for 127.0.0.1, which stands for a private certificate authority. */
public record Certificate(Path file, Path key, Path trustStore) {
  public static Certificate in(Path folder) throws IOException, GeneralSecurityException {
    Certificate made =
        new Certificate(
            folder.resolve("server.crt"), folder.resolve("server.key"), folder.resolve("cacerts"));
    String request =
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext"
            + " subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt";
    Program.run(folder, "openssl", (Object[]) request.split(" ", -1));
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("ours", PemContent.load(made.file).getCertificates().get(0));
    try (OutputStream out = Files.newOutputStream(made.trustStore)) {
      trusted.store(out, "changeit".toCharArray());
    }
    return made;
  }

  /** The options that make Java trust it. */
  public String javaOptions() {
    return "-Djavax.net.ssl.trustStore="
        + trustStore
        + " -Djavax.net.ssl.trustStorePassword=changeit";
  }

  /** Starts a server on loopback that has this certificate. */
  public HttpsServer serve() throws IOException {
    var details =
        PemSslStoreDetails.forCertificate(Files.readString(file))
            .withPrivateKey(Files.readString(key));
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(
            SslBundle.of(new PemSslStoreBundle(details, null)).createSslContext()));
    server.start();
    return server;
  }
}
