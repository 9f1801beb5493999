package dev.terse.web;

import dev.terse.access.Caller;
import dev.terse.link.bulk.EditReport;
import dev.terse.link.bulk.Edits;
import java.time.Duration;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.ModelAndView;

/** The progress of a change to many links, and the way to cancel or undo it. */
@Controller
@RequestMapping("/app/edits")
record EditPages(Edits edits) {
  /** Most edits are small, so their page can show the result at once. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  static ModelAndView goTo(Edits edits, Caller caller, Frame frame, EditReport started) {
    return Frame.goTo(
        frame.at("edits/" + edits.jobs().await(caller, started.id(), PATIENCE).id()), null);
  }

  @GetMapping
  ModelAndView list(Caller caller) {
    return new ModelAndView(
        "app/edits", "edits", edits.jobs().recent(caller, edit -> !edit.dryRun()));
  }

  /** A running edit's page, or a preview, loads its report again until it has ended. */
  @GetMapping("/{id}")
  ModelAndView show(
      Caller caller,
      @PathVariable UUID id,
      @RequestHeader(name = "HX-Request", defaultValue = "false") boolean reportOnly) {
    EditReport edit = edits.withDetails(caller, edits.jobs().get(caller, id));
    return new ModelAndView(reportOnly ? "app/edit-report :: #report" : "app/edit", "edit", edit);
  }

  @PostMapping("/{id}/cancel")
  ModelAndView cancel(Caller caller, Frame frame, @PathVariable UUID id) {
    return Frame.goTo(frame.at("edits/" + edits.jobs().cancel(caller, id).id()), null);
  }

  @PostMapping("/{id}/undo")
  ModelAndView undo(Caller caller, Frame frame, @PathVariable UUID id) {
    return goTo(edits, caller, frame, edits.undo(caller, id));
  }
}
