package dev.terse.link;

import dev.terse.access.Caller;
import dev.terse.http.Body;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/links")
@Tag(name = "Links")
class LinkController {
  private final Links links;
  private final LinkViews views;
  private final LinkFinder finder;
  private final LinkEditor editor;
  private final History history;

  LinkController(
      Links links, LinkViews views, LinkFinder finder, LinkEditor editor, History history) {
    this.links = links;
    this.views = views;
    this.finder = finder;
    this.editor = editor;
    this.history = history;
  }

  @GetMapping
  @Operation(summary = "List and search links")
  LinkFinder.Page listLinks(Caller caller, @ParameterObject LinkFinder.Query query) {
    return finder.find(caller, query);
  }

  @GetMapping("/{code}")
  @Operation(summary = "Read a link")
  LinkView getLink(
      Caller caller, @PathVariable String code, @RequestParam @Nullable String domain) {
    return views.of(links.get(caller, domain, code), caller);
  }

  @PatchMapping("/{code}")
  @Operation(summary = "Edit a link with a merge patch")
  LinkView editLink(
      Caller caller,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      Body<LinkPatch> body) {
    return views.of(editor.edit(caller, domain, code, body.tree()), caller);
  }

  @DeleteMapping("/{code}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a link; its code is never issued again")
  void deleteLink(Caller caller, @PathVariable String code, @RequestParam @Nullable String domain) {
    editor.setDeleted(caller, domain, code, true);
  }

  @PostMapping("/{code}/restore")
  @Operation(summary = "Undo a delete")
  LinkView restoreLink(
      Caller caller, @PathVariable String code, @RequestParam @Nullable String domain) {
    return views.of(editor.setDeleted(caller, domain, code, false), caller);
  }

  @PostMapping("/{code}/erase")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove all of a link but its code, for good")
  void eraseLink(Caller caller, @PathVariable String code, @RequestParam @Nullable String domain) {
    editor.erase(caller, domain, code);
  }

  @GetMapping("/{code}/history")
  @Operation(summary = "Read who changed what, and when")
  History.Page getHistory(
      Caller caller,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @RequestParam @Nullable Long cursor) {
    return history.of(links.get(caller, domain, code), caller, cursor);
  }
}
