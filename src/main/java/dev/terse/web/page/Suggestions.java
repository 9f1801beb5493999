package dev.terse.web.page;

import dev.terse.access.Caller;
import dev.terse.access.Owners;
import dev.terse.access.Permission;
import dev.terse.link.search.Tags;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.ModelAndView;

/** What the tag and owner fields of a page offer. */
@Component
public record Suggestions(Tags tags, Owners owners) {
  private static final int TAGS = 500;

  /** Up to this many owners are a list to choose from. With more, the field is typed into. */
  private static final int OWNERS = 300;

  public ModelAndView addBoth(ModelAndView page, Caller caller) {
    return addOwners(addTags(page, caller), caller);
  }

  public ModelAndView addTags(ModelAndView page, Caller caller) {
    List<String> recent = caller.can(Permission.READ) ? tags.recent(caller) : List.of();
    return page.addObject("knownTags", recent.stream().limit(TAGS).toList());
  }

  public ModelAndView addOwners(ModelAndView page, Caller caller) {
    List<Owners.Owner> found = caller.managesAllLinks() ? owners.first(OWNERS + 1) : List.of();
    return page.addObject("owners", found).addObject("allOwnersListed", found.size() <= OWNERS);
  }
}
