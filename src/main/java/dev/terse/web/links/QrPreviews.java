package dev.terse.web.links;

import dev.terse.code.ShortCode;
import dev.terse.host.Domains;
import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.report.QrPictures;
import dev.terse.report.QrStyle;
import dev.terse.web.page.Preferences;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/**
 * The style of QR code that a browser last chose, and pictures that a page can hold without a
 * request.
 */
@Component
record QrPreviews(QrPictures pictures, Domains domains, Preferences preferences) {
  /** The API does not count scans by default, because that changes the address in the code. */
  private static final QrStyle.Query DEFAULT =
      new QrStyle.Query("png", 2048, "#000000", "#ffffff", 4, false, true);

  QrStyle.Query usualStyle(HttpServletRequest request) {
    try {
      QrStyle.Query style =
          Json.MAPPER.readValue(
              preferences.get(Preferences.Name.QR_STYLE, request), QrStyle.Query.class);
      QrStyle.of(style);
      return style;
    } catch (JacksonException | Problem noneOrBroken) {
      return DEFAULT;
    }
  }

  void remember(QrStyle.Query style, HttpServletResponse response) {
    preferences.put(Preferences.Name.QR_STYLE, Json.MAPPER.writeValueAsString(style), response);
  }

  boolean hasLogo(ShortCode code) {
    return domains.byId(code.domainId()).logoVersion() != null;
  }

  /** Null if this code cannot be drawn, which must not fail the page around it. */
  @Nullable String inUsualStyle(ShortCode code, HttpServletRequest request) {
    try {
      QrStyle.Query style = usualStyle(request);
      return dataUrl(code, style, Boolean.TRUE.equals(style.logo()) && hasLogo(code));
    } catch (Problem tooLong) {
      return null;
    }
  }

  /** An SVG picture. The caller decides on the logo, because the code's domain may have none. */
  String dataUrl(ShortCode code, QrStyle.Query style, boolean logo) {
    QrStyle.Query svg =
        new QrStyle.Query(
            "svg",
            style.size(),
            style.color(),
            style.background(),
            style.margin(),
            logo,
            style.scan());
    try {
      return "data:image/svg+xml;base64,"
          + Base64.getEncoder().encodeToString(pictures.draw(code, QrStyle.of(svg)));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
