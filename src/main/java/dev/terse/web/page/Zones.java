package dev.terse.web.page;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.web.util.WebUtils;

/** The time zones that pages are shown in. */
public final class Zones {
  /**
   * The script sets it to the browser's zone and offset, such as {@code Europe/Berlin|GMT+01:00}.
   */
  private static final String COOKIE = "terse_zone";

  /** The zones that are named after a place. */
  private static final List<String> LISTED =
      ZoneId.getAvailableZoneIds().stream()
          .filter(id -> id.matches("(A[a-z]+|Europe|Indian|Pacific)/.*"))
          .sorted()
          .toList();

  private Zones() {}

  /** A browser may know a newer zone than Java does, and its offset then stands in. */
  public static Optional<ZoneId> ofBrowser(HttpServletRequest request) {
    Cookie cookie = WebUtils.getCookie(request, COOKIE);
    return cookie == null
        ? Optional.empty()
        : Stream.of(cookie.getValue().split("\\|", 2))
            .flatMap(name -> find(name).stream())
            .findFirst();
  }

  static Optional<ZoneId> find(String name) {
    try {
      return Optional.of(ZoneId.of(name.replace(' ', '+')));
    } catch (DateTimeException unknown) {
      return Optional.empty();
    }
  }

  /** The zones to choose from, with the viewer's own and the present one at the top. */
  static List<String> choices(ZoneId own, ZoneId present) {
    return Stream.concat(Stream.of(own.getId(), present.getId(), "UTC"), LISTED.stream())
        .distinct()
        .toList();
  }
}
