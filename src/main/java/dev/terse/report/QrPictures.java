package dev.terse.report;

import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.RequestMemory;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** Draws the QR code of one short URL, with its domain's logo if the style asks for it. */
@Component
public record QrPictures(Domains domains, Logos logos, RequestMemory memory) {
  public byte[] draw(ShortCode code, QrStyle style) throws IOException {
    memory.reserve(style.bytes());
    Logo logo =
        style.logo()
            ? logos
                .find(code.domainId())
                .orElseThrow(
                    () -> Problem.invalid("logo", "cannot be drawn, because this domain has none"))
            : null;
    return new QrCode(domains.shortUrl(code), style, logo).draw();
  }
}
