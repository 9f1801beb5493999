package dev.terse.platform.admission;

import dev.terse.platform.http.Problem;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * A request whose body is awaited with no thread, so that a slow sender cannot hold one. Jetty's
 * EagerContentHandler does the same, but it limits each request alone. This class also limits all
 * waiting requests together.
 */
final class ReadAhead extends Request.Wrapper {
  static final int MAX_BYTES = 16 << 10;

  /** Every connection may wait with this much. One that holds more needs one of the few permits. */
  private static final int LIGHT_BYTES = 6 << 10;

  private static final int BYTES_A_PARSED_HEADER = 100;

  private final ByteArrayOutputStream received = new ByteArrayOutputStream();
  private final Semaphore permits;
  private boolean hasPermit;
  private Content.@Nullable Chunk unread;

  ReadAhead(Request request, Semaphore permits) {
    super(request);
    this.permits = permits;
  }

  /** Reads to the end or past the limit, and then tells {@code ready} whether the body is whole. */
  void fill(Consumer<Boolean> ready, Consumer<Problem> refusal) {
    for (Content.Chunk chunk = super.read(); chunk != null; chunk = super.read()) {
      if (Content.Chunk.isFailure(chunk)) {
        releasePermit();
        refusal.accept(Problem.bodyCutShort());
        return;
      }
      boolean last = chunk.isLast();
      received.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
      chunk.release();
      if (last || received.size() > MAX_BYTES) {
        unread = Content.Chunk.from(ByteBuffer.wrap(received.toByteArray()), last);
        releasePermit();
        ready.accept(last);
        return;
      }
    }
    if (!hasPermit && bytesHeld() > LIGHT_BYTES) {
      hasPermit = permits.tryAcquire();
      if (!hasPermit) {
        refusal.accept(Problem.busy());
        return;
      }
    }
    super.demand(Invocable.from(Invocable.InvocationType.NON_BLOCKING, () -> fill(ready, refusal)));
  }

  private int bytesHeld() {
    return received.size()
        + getHttpURI().asString().length()
        + getHeaders().stream()
            .mapToInt(
                header ->
                    BYTES_A_PARSED_HEADER + header.getName().length() + header.getValue().length())
            .sum();
  }

  private void releasePermit() {
    if (hasPermit) {
      permits.release();
    }
  }

  @Override
  public Content.@Nullable Chunk read() {
    Content.Chunk chunk = unread;
    unread = null;
    return chunk == null ? super.read() : chunk;
  }

  @Override
  public void demand(Runnable callback) {
    if (unread == null) {
      super.demand(callback);
    } else {
      getContext().execute(callback);
    }
  }
}
