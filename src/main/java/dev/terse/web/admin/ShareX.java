package dev.terse.web.admin;

import dev.terse.platform.http.Json;
import dev.terse.platform.http.Site;
import java.util.Base64;
import tools.jackson.databind.node.ObjectNode;

/** The file that makes Terse the URL shortener of ShareX, which calls it a custom uploader. */
final class ShareX {
  private ShareX() {}

  /** Returns the file as a {@code data:} URL, so that the key is in no further request. */
  static String download(Site site, String key) {
    ObjectNode file =
        Json.MAPPER
            .createObjectNode()
            // ShareX reads the placeholders below in the syntax of this version.
            .put("Version", "14.1.0")
            .put("Name", "Terse (" + site.base().hostName() + ")")
            .put("DestinationType", "URLShortener")
            .put("RequestMethod", "POST")
            .put("RequestURL", site.url() + "/shorten")
            .put("Body", "FormURLEncoded")
            .put("URL", "{json:shortUrl}")
            .put("ErrorMessage", "{json:detail}");
    file.putObject("Headers").put("X-Api-Key", key);
    file.putObject("Arguments").put("url", "{input}");
    return "data:application/octet-stream;base64,"
        + Base64.getEncoder()
            .encodeToString(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(file));
  }
}
