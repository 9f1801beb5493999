package dev.terse.web.bulk;

import dev.terse.access.Caller;
import dev.terse.link.bulk.EditReport;
import dev.terse.link.bulk.Edits;
import dev.terse.platform.http.Slice;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Suggestions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The changes to many links, each with its progress and the way to cancel or undo it. */
@Controller
@RequestMapping("/app/edits")
public record EditPages(Edits edits, Suggestions suggestions) {
  /** Most edits are small, so their page can show the result at once. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  /** One line of the list. */
  record ListedEdit(EditReport edit, String title, boolean undone) {}

  public static ModelAndView goTo(Edits edits, Frame frame, EditReport started) {
    return Frame.goTo(
        frame.at("edits/" + edits.jobs().await(frame.caller(), started.id(), PATIENCE).id()), null);
  }

  @GetMapping
  ModelAndView list(Caller caller, @RequestParam @Nullable UUID before) {
    Slice<EditReport> page = edits.jobs().realRuns(caller, before);
    List<ListedEdit> rows =
        page.rows().stream()
            .map(edit -> edits.withSmallSample(caller, edit))
            .map(edit -> new ListedEdit(edit, EditText.title(edit), edits.undoOf(edit).isPresent()))
            .toList();
    return new ModelAndView("app/edits", "rows", rows)
        .addObject("older", page.next(EditReport::id));
  }

  /** A running edit's page, or a preview, loads its report again until it has ended. */
  @GetMapping("/{id}")
  ModelAndView show(
      Caller caller,
      @PathVariable UUID id,
      @RequestHeader(name = "HX-Request", defaultValue = "false") boolean reportOnly) {
    EditReport edit = edits.withDetails(caller, edits.jobs().get(caller, id));
    ModelAndView page =
        reportOnly
            ? new ModelAndView("app/edit-report :: outcome")
            : suggestions.addBoth(new ModelAndView("app/edit"), caller);
    return page.addObject("edit", edit)
        .addObject("heading", EditText.title(edit))
        .addObject("undo", edits.undoOf(edit).orElse(null));
  }

  @PostMapping("/{id}/cancel")
  ModelAndView cancel(Caller caller, Frame frame, @PathVariable UUID id) {
    return Frame.goTo(frame.at("edits/" + edits.jobs().cancel(caller, id).id()), null);
  }

  @PostMapping("/{id}/undo")
  ModelAndView undo(Caller caller, Frame frame, @PathVariable UUID id) {
    return goTo(edits, frame, edits.undo(caller, id));
  }
}
