package dev.terse.web.admin;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.access.KeyRegistry;
import dev.terse.access.Keys;
import dev.terse.access.People;
import dev.terse.access.Role;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Site;
import dev.terse.web.page.Choice;
import dev.terse.web.page.Form;
import dev.terse.web.page.Frame;
import dev.terse.web.page.ShownOnce;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.ModelAndView;

/** The admin's page of all keys, and a person's page of their own. */
@Controller
@RequestMapping({"/app/admin/keys", "/app/keys"})
record KeysPage(
    Keys keys, People people, KeyRegistry registry, ShownOnce shownOnce, Site site, Clock clock) {

  private static final List<Choice> ROLES =
      List.of(
          new Choice("editor", "Editor: makes and manages own links"),
          new Choice("member", "Member: also reads everybody’s links"),
          new Choice("manager", "Manager: manages everybody’s links"),
          new Choice("creator", "Creator: only makes links"),
          new Choice("viewer", "Viewer: only reads"),
          new Choice("admin", "Admin: does everything"));

  /**
   * A key, with what its reader should know before using or revoking it.
   *
   * @param stopped whether it is a personal key whose person has lost access
   * @param sharers how many other keys have its owner
   */
  record ListedKey(
      Keys.Key key,
      boolean expired,
      boolean stopped,
      boolean inUse,
      long sharers,
      boolean lastAdmin) {
    public String question() {
      return "Revoke "
          + key.name()
          + "? "
          + (lastAdmin
              ? "It is the last admin key. Without one, you may need to restart Terse to get back"
                  + " in. "
              : "")
          + (inUse
              ? "You are signed in with it, and will be signed out."
              : "Whatever uses it stops working at once, and so do the pages that it has shared.");
    }
  }

  @GetMapping
  ModelAndView show(Caller caller, HttpServletRequest request, HttpServletResponse response) {

    String issued = shownOnce.take("issued", request, response);
    return page(caller, request)
        .addObject("issued", issued)
        .addObject("shareX", issued == null ? null : ShareX.download(site, issued));
  }

  @PostMapping
  ModelAndView create(
      Caller caller,
      Frame frame,
      Form form,
      HttpServletRequest request,
      HttpServletResponse response) {
    return form.named("key")
        .submit(
            () -> {
              String expiry = Objects.toString(form.time("expiresAt"), null);
              String name = form.optional("name");
              String role = form.value("role");
              var key = new KeyRegistry.NewKey(name, role, form.optional("owner"), expiry, null);
              KeyRegistry.IssuedKey issued =
                  isPersonal(request)
                      ? registry.issuePersonal(caller, name, role, expiry)
                      : registry.issue(caller, key);
              shownOnce.put("issued", issued.key(), response);
              return Frame.goTo(frame.at(path(request)), null);
            },
            () -> page(caller, request));
  }

  @PostMapping("/revoke")
  ModelAndView revoke(
      Caller caller, Frame frame, Form form, @RequestParam UUID id, HttpServletRequest request) {
    return form.submit(
        () -> {
          registry.revoke(caller, id);
          return Frame.goTo(frame.at(path(request)), "revoke");
        },
        () -> page(caller, request));
  }

  private ModelAndView page(Caller caller, HttpServletRequest request) {
    boolean personal = isPersonal(request);
    List<Keys.Key> listed = personal ? keys.of(requireNonNull(caller.person())) : keys.all();
    Instant now = clock.instant();
    Map<String, Long> byOwner =
        listed.stream().collect(Collectors.groupingBy(Keys.Key::owner, Collectors.counting()));
    List<Keys.Key> admins =
        listed.stream()
            .filter(
                key -> key.role() == Role.ADMIN && key.personId() == null && !key.hasExpired(now))
            .toList();
    Set<UUID> withoutAccess = new HashSet<>();
    if (!personal) {
      people.all().stream()
          .filter(person -> !person.hasAccess(now))
          .forEach(person -> withoutAccess.add(person.id()));
    }
    List<ListedKey> rows = new ArrayList<>();
    for (Keys.Key key : listed) {
      boolean inUse = caller.key() != null && caller.key().id().equals(key.id());
      long sharing = personal ? 0 : byOwner.getOrDefault(key.owner(), 1L) - 1;
      rows.add(
          new ListedKey(
              key,
              key.hasExpired(now),
              withoutAccess.contains(key.personId()),
              inUse,
              sharing,
              admins.equals(List.of(key))));
    }
    return new ModelAndView("app/keys", "rows", rows)
        .addObject("personal", personal)
        .addObject("here", path(request))
        .addObject(
            "roles",
            ROLES.stream()
                .filter(
                    role ->
                        requireNonNull(caller.role())
                            .covers(Input.choice("role", role.value(), Role.class)))
                .toList());
  }

  /**
   * Goes by the route that matched, as the check of permissions does. The raw path may be spelt
   * with escapes.
   */
  private static boolean isPersonal(HttpServletRequest request) {
    return String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE))
        .startsWith("/app/keys");
  }

  private static String path(HttpServletRequest request) {
    return isPersonal(request) ? "keys" : "admin/keys";
  }
}
