package dev.terse.platform.admission;

import dev.terse.platform.http.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.NanoTime;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Closes the connections that cost too much. Jetty's idle time-out alone would keep a client that
 * sends one byte now and then, and all that it has sent, for ever.
 */
@Component
final class Connections implements JettyServerCustomizer {
  /** A connection can be made to hold about 30 kB, so these take half of the heap at worst. */
  private static final int MAX_OPEN =
      (int) Math.min(10_000, Runtime.getRuntime().maxMemory() >> 16);

  private static final long CROWDED_PATIENCE_MILLIS = 500;

  /** It has no body, because the request's method and the types that it accepts are not known. */
  private static final String BUSY =
      """
      HTTP/1.1 503 Service Unavailable\r
      Retry-After: %d\r
      Content-Length: 0\r
      Connection: close\r
      \r
      """
          .formatted(Problem.UNAVAILABLE_RETRY_SECONDS);

  static final int MAX_HEAVY_HEADS = 256;

  final Semaphore heavyHeads = new Semaphore(MAX_HEAVY_HEADS);

  /**
   * How long a client may take to send a request, besides a millisecond for each byte of its body.
   */
  volatile long patienceMillis = 10_000;

  private final List<Connector> connectors = new CopyOnWriteArrayList<>();
  private final Counter closed;
  private volatile boolean crowded;

  Connections(MeterRegistry meters) {
    closed = meters.counter("terse.connections.closed");
  }

  @Override
  public void customize(Server server) {
    server.addBean(new NetworkConnectionLimit(MAX_OPEN, server));
    for (Connector connector : server.getConnectors()) {
      // Java's default of 50 would drop a burst, whose clients then wait a second to try again.
      ((ServerConnector) connector).setAcceptQueueSize(4096);
      HttpConfiguration http =
          connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration();
      http.addCustomizer(this::closeIfCrowded);
      ((ServerConnector) connector)
          .addConnectionFactory(GuardedConnection.factory(http, heavyHeads));
      connectors.add(connector);
    }
  }

  /**
   * Near the limit, or after a large head, a connection ends with its answer so that others get
   * their turn.
   */
  private Request closeIfCrowded(Request request, HttpFields.Mutable responseHeaders) {
    if (crowded
        || (request.getConnectionMetaData() instanceof GuardedConnection connection
            && connection.isHeavy())) {
      responseHeaders.put(HttpFields.CONNECTION_CLOSE);
    }
    return request;
  }

  @Scheduled(fixedDelay = 100)
  void sweep() {
    crowded =
        connectors.stream()
            .anyMatch(connector -> connector.getConnectedEndPoints().size() > MAX_OPEN * 7 / 8);
    closeSlow(crowded);
  }

  void closeSlow(boolean nearTheLimit) {
    for (Connector connector : connectors) {
      for (EndPoint client : connector.getConnectedEndPoints()) {
        if (client.getConnection() instanceof GuardedConnection connection) {
          inspect(
              client,
              connection.getParser(),
              nearTheLimit
                  || (connection.isHeavy() && heavyHeads.availablePermits() < MAX_HEAVY_HEADS / 8));
        }
      }
    }
  }

  private void inspect(EndPoint client, HttpParser parser, boolean inTheWay) {
    long patience = inTheWay ? CROWDED_PATIENCE_MILLIS : patienceMillis;
    if (parser.isStart()) {
      if (inTheWay && ((IdleTimeout) client).getIdleFor() > patience) {
        closeUnlessUnread(client);
      }
      return;
    }
    // A request with no body, or with all of it read, stays in its content state until answered.
    boolean inBody =
        parser.inContentState()
            && (parser.isChunking()
                || parser.getContentRead() < Math.max(0, parser.getContentLength()));
    if (!inBody && !parser.inHeaderState()) {
      return;
    }
    long body = inBody ? parser.getContentRead() : 0;
    boolean upload = inBody && Math.max(body, parser.getContentLength()) > ReadAhead.MAX_BYTES;
    // Read last, since the parser runs on meanwhile. It is 0 once the request has ended.
    long began = parser.getBeginNanoTime();
    // Each byte of the body adds a millisecond. An upload always gets the long limit, since it may
    // have waited for a thread.
    if (began != 0 && NanoTime.millisSince(began) > (upload ? patienceMillis : patience) + body) {
      closeUnlessUnread(client);
    }
  }

  /** If bytes are waiting to be read, it is Terse that is slow, and not the client. */
  private void closeUnlessUnread(EndPoint client) {
    try {
      if (((SocketChannel) client.getTransport()).socket().getInputStream().available() > 0) {
        return;
      }
      // A client that has only just connected is about to ask, and would not retry after a bare
      // close. One that reuses a connection expects that it may have been closed.
      if (client.getConnection().getBytesIn() == 0) {
        client.flush(BufferUtil.toBuffer(BUSY));
      }
    } catch (IOException halfClosed) {
      // The client has closed its half, so nothing more will come.
    }
    closed.increment();
    client.close();
  }
}
