package dev.terse.web;

import dev.terse.link.bulk.BulkChange;
import dev.terse.link.bulk.EditRequest;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the form on the list of links as a request to change them. */
final class SelectionForm {
  private enum Action {
    TAG,
    UNTAG,
    REPLACE,
    EXPIRE,
    UNEXPIRE,
    DISABLE,
    ENABLE,
    DELETE,
    RESTORE,
    OWNER
  }

  private SelectionForm() {}

  static EditRequest read(Form form, LinkQuery filter, HttpServletRequest request, boolean dryRun) {
    if (form.optional("all") != null) {
      return new EditRequest(filter, null, change(form), dryRun);
    }
    String[] ticked = request.getParameterValues("link");
    if (ticked == null) {
      throw Problem.invalid("Select at least one link.");
    }
    // Each value is a host, a slash and a code.
    return new EditRequest(
        null,
        Stream.of(ticked)
            .map(
                link ->
                    new EditRequest.Named(
                        link.substring(link.indexOf('/') + 1),
                        link.substring(0, Math.max(0, link.indexOf('/')))))
            .toList(),
        change(form),
        dryRun);
  }

  private static BulkChange change(Form form) {
    Action action = Input.choice("action", form.value("action"), Action.class);
    LinkPatch none = new LinkPatch();
    return switch (action) {
      case TAG -> new BulkChange(none, tags(form), List.of(), null, null);
      case UNTAG -> new BulkChange(none, List.of(), tags(form), null, null);
      case REPLACE ->
          new BulkChange(
              none,
              List.of(),
              List.of(),
              null,
              new BulkChange.Replacement(
                  filled(form.optional("from"), "the text to replace"), form.value("to").strip()));
      case EXPIRE ->
          BulkChange.of(none.set(Setting.EXPIRES_AT, filled(form.time("expiresAt"), "the time")));
      case UNEXPIRE -> BulkChange.of(none.set(Setting.EXPIRES_AT, null));
      case DISABLE, ENABLE -> BulkChange.of(none.set(Setting.DISABLED, action == Action.DISABLE));
      case DELETE, RESTORE ->
          new BulkChange(none, List.of(), List.of(), action == Action.DELETE, null);
      case OWNER ->
          BulkChange.of(
              none.set(Setting.OWNER, filled(form.optional("newOwner"), "the new owner")));
    };
  }

  private static List<String> tags(Form form) {
    return TagText.parse(filled(form.optional("newTag"), "at least one tag"));
  }

  private static <T> T filled(@Nullable T value, String what) {
    if (value == null) {
      throw Problem.invalid("Fill in " + what + ".");
    }
    return value;
  }
}
