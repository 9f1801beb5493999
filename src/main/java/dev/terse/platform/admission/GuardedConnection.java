package dev.terse.platform.admission;

import dev.terse.platform.http.ProblemWriter;
import dev.terse.platform.http.Site;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.internal.HttpChannelState;
import org.eclipse.jetty.server.internal.HttpConnection;
import org.jspecify.annotations.Nullable;

/**
 * Jetty's HTTP/1 connection, with guards against large and malformed requests. Jetty has no public
 * hook for them, so this extends an internal class, and a test fails whenever Jetty's version
 * changes.
 */
final class GuardedConnection extends HttpConnection {
  private static final int MAX_HEADERS = 100;

  /**
   * Any connection may hold a request line and headers of this size. A larger head needs a permit.
   */
  private static final int LIGHT_HEAD_BYTES = 8 << 10;

  private final Semaphore heavyHeads;
  private final AtomicBoolean hasPermit = new AtomicBoolean();

  private GuardedConnection(
      HttpConfiguration configuration, Connector connector, EndPoint client, Semaphore heavyHeads) {
    super(configuration, connector, client);
    this.heavyHeads = heavyHeads;
  }

  static HttpConnectionFactory factory(HttpConfiguration configuration, Semaphore heavyHeads) {
    return new HttpConnectionFactory(configuration) {
      @Override
      public Connection newConnection(Connector connector, EndPoint client) {
        return configure(
            new GuardedConnection(configuration, connector, client, heavyHeads), connector, client);
      }
    };
  }

  /** Whether it has had a large head. The parser keeps that memory until the connection closes. */
  boolean isHeavy() {
    return hasPermit.get();
  }

  /** Takes a permit if the head so far needs one, and returns false if none is free. */
  private boolean admitHead() {
    if (getParser().getHeaderLength() <= LIGHT_HEAD_BYTES || hasPermit.get()) {
      return true;
    }
    if (!heavyHeads.tryAcquire()) {
      return false;
    }
    hasPermit.set(true);
    // Another thread may have closed the connection a moment ago.
    if (!getEndPoint().isOpen()) {
      releasePermit();
    }
    return true;
  }

  private void releasePermit() {
    if (hasPermit.getAndSet(false)) {
      heavyHeads.release();
    }
  }

  @Override
  public void onClose(@Nullable Throwable cause) {
    releasePermit();
    super.onClose(cause);
  }

  @Override
  protected RequestHandler newRequestHandler() {
    return new RequestHandler() {
      private int headers;
      private @Nullable String accept;
      private HttpException.@Nullable RuntimeException refusal;

      /**
       * A bad address is refused only after the headers, which say whether to answer with a page.
       */
      @Override
      public void startRequest(String method, String uri, HttpVersion version) {
        headers = 0;
        accept = null;
        if (uri.length() > Site.MAX_TARGET_BYTES) {
          refusal = new HttpException.RuntimeException(414, "The address may have 8 KiB.");
        }
        try {
          super.startRequest(method, refusal == null ? uri : "/", version);
        } catch (IllegalArgumentException malformed) {
          refusal =
              new HttpException.RuntimeException(
                  400, "The address is malformed. Check it for typing mistakes.");
          super.startRequest(method, "/", version);
        }
      }

      /**
       * Jetty limits only the bytes of headers, and tiny ones take twenty times their size once
       * parsed.
       */
      @Override
      public void parsedHeader(HttpField field) {
        if (++headers > MAX_HEADERS) {
          throw new HttpException.RuntimeException(
              431, "A request may have " + MAX_HEADERS + " headers.");
        }
        if (field.getHeader() == HttpHeader.ACCEPT) {
          accept = field.getValue();
        }
        super.parsedHeader(field);
      }

      @Override
      public boolean headerComplete() {
        if (refusal != null) {
          throw refusal;
        }
        if (!admitHead()) {
          throw new HttpException.RuntimeException(
              503, "Too many requests have over 8 KiB of headers just now. Try again shortly.");
        }
        return super.headerComplete();
      }

      @Override
      public void badMessage(HttpException failure) {
        setAttribute(ProblemWriter.ACCEPT, accept);
        super.badMessage(failure);
      }

      /** Nothing reads trailers, so none is kept. */
      @Override
      public void parsedTrailer(HttpField field) {}
    };
  }

  /**
   * Jetty 12.1 answers a malformed request on a second thread while the first reads on. Both may
   * then return the same buffer to the pool, and two other clients get each other's bytes. A lock
   * makes the two threads take turns.
   */
  @Override
  protected HttpChannel newHttpChannel(Server server, HttpConfiguration configuration) {
    return new HttpChannelState(this) {
      @Override
      public @Nullable Runnable onFailure(Throwable failure) {
        Runnable answer = super.onFailure(failure);
        return answer == null ? null : () -> inTurn(answer);
      }
    };
  }

  @Override
  public void onFillable() {
    inTurn(
        () -> {
          super.onFillable();
          if (!getParser().isTerminated() && !admitHead()) {
            getEndPoint().close();
          }
        });
  }

  private synchronized void inTurn(Runnable work) {
    work.run();
  }
}
