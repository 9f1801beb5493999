package dev.terse.platform.admission;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Sends every answer of unknown length in chunks. On a connection that will close, Jetty would let
 * the close end the answer, and the client could not tell a whole download from one that was cut
 * off.
 */
final class FramedStream extends HttpStream.Wrapper {
  FramedStream(HttpStream stream) {
    super(stream);
  }

  @Override
  public void send(
      MetaData.Request request,
      MetaData.@Nullable Response head,
      boolean last,
      @Nullable ByteBuffer content,
      Callback done) {
    if (head != null
        && !last
        && head.getContentLength() < 0
        && !HttpStatus.hasNoBody(head.getStatus())
        && request.getHttpVersion() == HttpVersion.HTTP_1_1) {
      super.send(request, chunked(head), last, content, done);
    } else {
      super.send(request, head, last, content, done);
    }
  }

  private static MetaData.Response chunked(MetaData.Response head) {
    HttpFields fields =
        HttpFields.build(head.getHttpFields())
            .put(HttpHeader.TRANSFER_ENCODING, HttpHeaderValue.CHUNKED);
    return new MetaData.Response(head.getStatus(), head.getReason(), head.getHttpVersion(), fields);
  }
}
