package dev.terse.admission;

import dev.terse.http.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.internal.HttpConnection;
import org.eclipse.jetty.util.NanoTime;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Closes the connections that cost too much. Jetty's idle time-out alone would keep a client that
 * sends one byte now and then, and all that it has sent, for ever.
 */
@Component
public final class Connections implements JettyServerCustomizer {
  private static final int MAX_OPEN = 8192;
  private static final int CROWDED = MAX_OPEN * 7 / 8;
  private static final long PATIENCE_MILLIS = 10_000;
  private static final long CROWDED_PATIENCE_MILLIS = 1000;

  /** Tiny headers take twenty times their size once parsed. */
  private static final int MAX_UNFINISHED_BYTES = 2 << 20;

  private static final int MAX_HEADERS = 100;
  private static final int LARGE_HEAD_BYTES = 4 << 10;

  private final List<Connector> connectors = new CopyOnWriteArrayList<>();
  private final Counter closed;

  private record Unfinished(EndPoint client, long bytes) {}

  Connections(MeterRegistry meters) {
    closed = meters.counter("terse.connections.closed");
  }

  @Override
  public void customize(Server server) {
    server.addBean(new NetworkConnectionLimit(MAX_OPEN, server));
    for (Connector connector : server.getConnectors()) {
      // Java's default of 50 would drop a burst, whose clients then wait a second to try again.
      ((ServerConnector) connector).setAcceptQueueSize(4096);
      connectors.add(connector);
    }
  }

  /** Returns why a request that has just arrived is refused, if it is. */
  public static @Nullable Problem screen(Request request, Response response) {
    boolean tooMany = request.getHeaders().size() > MAX_HEADERS;
    // A connection keeps buffers as large as its largest request needed.
    if (tooMany
        || (request.getConnectionMetaData().getConnection() instanceof HttpConnection connection
            && connection.getParser().getHeaderLength() > LARGE_HEAD_BYTES)) {
      response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
    }
    return tooMany
        ? Problem.ofStatus(431, "A request may have " + MAX_HEADERS + " headers.")
        : null;
  }

  @Scheduled(fixedDelay = 100)
  void sweep() {
    List<Unfinished> unfinished = new ArrayList<>();
    for (Connector connector : connectors) {
      boolean crowded = connector.getConnectedEndPoints().size() > CROWDED;
      for (EndPoint client : connector.getConnectedEndPoints()) {
        if (client.getConnection() instanceof HttpConnection connection) {
          inspect(client, connection.getParser(), crowded, unfinished);
        }
      }
    }
    unfinished.sort(Comparator.comparingLong(Unfinished::bytes));
    long held = 0;
    for (Unfinished each : unfinished) {
      held += each.bytes();
      if (held > MAX_UNFINISHED_BYTES) {
        close(each.client());
      }
    }
  }

  private void inspect(
      EndPoint client, HttpParser parser, boolean crowded, List<Unfinished> unfinished) {
    long patience = crowded ? CROWDED_PATIENCE_MILLIS : PATIENCE_MILLIS;
    if (parser.isStart()) {
      if (crowded && ((IdleTimeout) client).getIdleFor() > patience) {
        close(client);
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
    // Each byte of body earns another millisecond. An upload may have been waiting for Terse.
    if (began != 0 && NanoTime.millisSince(began) > (upload ? PATIENCE_MILLIS : patience) + body) {
      close(client);
    } else if (!upload) {
      unfinished.add(new Unfinished(client, parser.getHeaderLength() + body));
    }
  }

  private void close(EndPoint client) {
    closed.increment();
    client.close();
  }
}
