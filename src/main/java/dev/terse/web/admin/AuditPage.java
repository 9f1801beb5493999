package dev.terse.web.admin;

import static java.util.stream.Collectors.joining;

import dev.terse.access.Audit;
import dev.terse.web.page.Address;
import dev.terse.web.page.Choice;
import dev.terse.web.page.Difference;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Words;
import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** The audit trail, in words. */
@Controller
@RequestMapping("/app/admin")
record AuditPage(Audit audit) {
  private static final Pattern ID =
      Pattern.compile(" ?\\(?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\)?");

  /** An entry's subject names jobs by their IDs, and an edit's fields as the API does. */
  private static final Pattern FIELDS =
      Pattern.compile("^(changes|undoes, which changed) ([\\w, ]+?)(?=, giving|$)");

  /**
   * An entry, as the page shows it.
   *
   * @param job the page of the edit or the import, which is kept for a week
   */
  record Line(Audit.Entry entry, String action, String subject, @Nullable Address job) {}

  /**
   * A name in {@code actor} is searched for as {@code q} is, and an ID there is one exact actor.
   */
  @GetMapping("/audit")
  ModelAndView trail(Frame frame, Form form, Audit.Query given) {
    String actor = form.optional("actor");
    boolean byId = actor != null && ID.matcher(actor).matches();
    if (actor != null && !byId) {
      form.set("q", actor);
    }
    Audit.Query query =
        new Audit.Query(
            byId ? actor : null,
            given.action(),
            given.from(),
            given.to(),
            form.zone().getId(),
            given.cursor());
    ModelAndView page =
        new ModelAndView(
                "app/audit",
                "view",
                frame
                    .at("admin/audit")
                    .withAll(query)
                    .with("q", form.optional("q"))
                    .without("cursor"))
            .addObject(
                "actions",
                Stream.of(Audit.Action.values())
                    .map(action -> new Choice(action.label(), nameOf(action.label())))
                    .toList());
    return form.submit(
        () -> {
          Audit.Page found = audit.find(query, form.optional("q"));
          return page.addObject(
                  "lines", found.items().stream().map(entry -> line(entry, frame)).toList())
              .addObject("cursor", found.nextCursor());
        },
        () -> page);
  }

  private static Line line(Audit.Entry entry, Frame frame) {
    String subject =
        FIELDS
            .matcher(ID.matcher(entry.subject()).replaceAll("").strip())
            .replaceFirst(AuditPage::fieldsInWords);
    return new Line(entry, nameOf(entry.action()), subject, jobOf(entry, frame));
  }

  private static String fieldsInWords(MatchResult found) {
    String fields =
        Stream.of(found.group(2).split(", ", -1))
            .map(Difference::noun)
            .distinct()
            .collect(joining(", "));
    return (found.group(1).equals("changes") ? "changes the " : "undoes a change of the ") + fields;
  }

  private static @Nullable Address jobOf(Audit.Entry entry, Frame frame) {
    Matcher id = ID.matcher(entry.subject());
    if (!id.lookingAt() || entry.at().isBefore(frame.now().minus(Duration.ofDays(7)))) {
      return null;
    }
    return switch (entry.action().split("\\.", 2)[0]) {
      case "edit" -> frame.at("edits/" + id.group(1));
      case "import" -> frame.at("import").with("id", id.group(1));
      default -> null;
    };
  }

  private static String nameOf(String action) {
    return switch (action) {
      case "login.started" -> "Signed in";
      case "login.refused" -> "Sign-in refused";
      case "block.created" -> "Host blocked";
      case "block.removed" -> "Host unblocked";
      case "edit.started" -> "Change to many links";
      case "edit.cancelled" -> "Change cancelled";
      default -> Words.label(action);
    };
  }
}
