package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.destination.Destination;
import dev.terse.destination.Hosts;
import dev.terse.destination.Percent;
import dev.terse.link.LinkView;
import dev.terse.link.bulk.EditReport;
import dev.terse.link.edit.History;
import dev.terse.link.search.LinkQuery;
import dev.terse.platform.http.Json;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.ModelAndView;
import tools.jackson.databind.JsonNode;

/** What every page may ask: who is looking, what they may do, and where things are. */
record Frame(Caller caller, String root, @Nullable String done) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm 'UTC'", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);

  public boolean manages(LinkView link) {
    return caller.manages(link.owner());
  }

  public boolean may(String permission) {
    return caller.can(Permission.valueOf(permission));
  }

  /** The address of a path within the app. */
  public String at(String path) {
    return root + "/app/" + path;
  }

  /** The address of a link's page, or of something below it. */
  public String link(String code, String domain, String below) {
    return at(
        "links/"
            + URLEncoder.encode(code, UTF_8)
            + below
            + "?domain="
            + URLEncoder.encode(domain, UTF_8));
  }

  public String tagged(String page, String tag) {
    return at(page + "?tag=" + URLEncoder.encode(tag, UTF_8));
  }

  /** A short URL as people read it. */
  public String readable(String shortUrl) {
    String host = Destination.hostNameOf(shortUrl);
    String rest = Percent.decode(shortUrl).replaceFirst("^https?://", "");
    return rest.startsWith(host) ? host(host) + rest.substring(host.length()) : rest;
  }

  public String host(String host) {
    return Hosts.readable(host);
  }

  public boolean seesAllOwners() {
    return caller.seesAllOwners();
  }

  public String apiDocs() {
    return root + "/api/docs";
  }

  public String number(long value) {
    return String.format(Locale.ENGLISH, "%,d", value);
  }

  /** What shows until the script has put the time in the viewer's zone. */
  public String time(Instant time) {
    return TIME.format(time);
  }

  public List<Difference> differences(History.Event event) {
    return event.changes().entrySet().stream()
        .map(
            change ->
                Difference.of(change.getKey(), change.getValue().from(), change.getValue().to()))
        .toList();
  }

  public List<Difference> differences(EditReport.Sample sample) {
    return Stream.concat(sample.before().keySet().stream(), sample.after().keySet().stream())
        .distinct()
        .map(field -> Difference.of(field, sample.before().get(field), sample.after().get(field)))
        .toList();
  }

  /** The settings of a sampled row that have no column of their own in the preview. */
  public List<Difference> settings(Map<String, Object> row) {
    return row.entrySet().stream()
        .filter(
            field ->
                !List.of("line", "code", "domain", "url", "title", "owner", "createdAt", "clicks")
                    .contains(field.getKey()))
        .map(field -> Difference.of(field.getKey(), null, field.getValue()))
        .toList();
  }

  /** What an edit is about, such as "Change of tags". */
  public String title(EditReport edit) {
    String fields =
        edit.fields().stream()
            .map(
                field ->
                    field.equals("deleted") || field.equals("disabled")
                        ? "state"
                        : field.equals("expiresAt")
                            ? "expiry"
                            : Difference.label(field).toLowerCase(Locale.ROOT))
            .distinct()
            .collect(Collectors.joining(", "));
    return (edit.undoes() == null ? "Change of " : "Undoing a change of ") + fields;
  }

  /** A filter in words. */
  public String describe(LinkQuery filter) {
    StringJoiner words = new StringJoiner(", ", "Links with ", "").setEmptyValue("All links");
    JsonNode parts = Json.MAPPER.valueToTree(filter.with("timeZone", null));
    for (Map.Entry<String, JsonNode> part : parts.properties()) {
      JsonNode value = part.getValue();
      List<String> values =
          (value.isArray() ? value.valueStream() : Stream.of(value))
              .map(JsonNode::asString)
              .toList();
      words.add(
          (part.getKey().equals("q") ? "search" : part.getKey())
              + " "
              + String.join(" and ", values));
    }
    return words.toString();
  }

  /** How a number compares with the one before it, such as "+25%". */
  public String change(long now, long before) {
    return now == before
        ? "No change"
        : before == 0
            ? "New"
            : (now > before ? "+" : "−")
                + number(Math.max(1, Math.round(100.0 * Math.abs(now - before) / before)))
                + "%";
  }

  public String links(long count) {
    return number(count) + (count == 1 ? " link" : " links");
  }

  /** What the form before this page did. The words are fixed, so an address cannot plant any. */
  public @Nullable String notice() {
    return switch (requireNonNullElse(done, "")) {
      case "save" -> "Saved.";
      case "revert" ->
          "That version is back. The owner, the codes, the external ID and the password stay as"
              + " they were.";
      case "delete" -> "Deleted. Deleted links can be restored.";
      case "restore" -> "Restored.";
      case "erase" -> "Erased for good.";
      case "add" -> "Added.";
      case "remove" -> "Removed.";
      case "revoke" -> "Key revoked.";
      case "share" -> "Shared. Copy its address below.";
      case "unshare" -> "That page is no longer shared.";
      case "pause" -> "Paused. Events wait until you resume it.";
      case "resume" -> "Resumed.";
      case "retry" -> "The waiting events are due now.";
      case "trial" -> "A trial event is on its way.";
      default -> null;
    };
  }

  /** Sends the browser on after a form, so that reloading repeats nothing. */
  static ModelAndView goTo(String address, @Nullable String done) {
    String location =
        done == null ? address : address + (address.contains("?") ? "&" : "?") + "done=" + done;
    return new ModelAndView(
        (model, request, response) -> {
          response.setStatus(303);
          response.setHeader("Location", location);
        });
  }
}
