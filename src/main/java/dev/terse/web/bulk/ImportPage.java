package dev.terse.web.bulk;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.transfer.Imports;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Layout;
import dev.terse.web.page.Frame;
import dev.terse.web.page.Suggestions;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/app/import")
record ImportPage(Imports imports, Domains domains, Suggestions suggestions) {
  /** What a column can be read as, by field, in the order of the menu. */
  private static final Map<String, String> MEANINGS = new LinkedHashMap<>();

  static {
    Column.fields().forEach(field -> MEANINGS.put(field, meaningOf(field)));
  }

  private static String meaningOf(String field) {
    String words = field.replaceAll("\\p{Lu}", " $0").toLowerCase(Locale.ROOT);
    return switch (field) {
      case "url" -> "Destination";
      case "alias" -> "Code";
      case "shortUrl" -> "Short URL";
      case "secondUrl" -> "Custom short URL";
      default -> StringUtils.capitalize(words.replace("utm_", "UTM ").replace("url", "URL"));
    };
  }

  /** With {@code id}, it shows that import's report. */
  @GetMapping
  ModelAndView show(Caller caller, @RequestParam @Nullable UUID id) {
    return suggestions
        .addOwners(withReport("app/import", caller, id), caller)
        .addObject("domains", domains.all())
        .addObject("layouts", Layout.labels())
        .addObject(
            "recent", imports.jobs().realRuns(caller, null).rows().stream().limit(10).toList());
  }

  /** Shown below the form, which keeps the file for a real run after a preview. */
  @GetMapping("/report")
  ModelAndView report(Caller caller, @RequestParam UUID id) {
    return withReport("app/import-report :: #report", caller, id);
  }

  @PostMapping("/cancel")
  ModelAndView cancel(Caller caller, Frame frame, @RequestParam UUID id) {
    return Frame.goTo(frame.at("import").with("id", imports.cancel(caller, id).id()), null);
  }

  private ModelAndView withReport(String view, Caller caller, @Nullable UUID id) {
    return new ModelAndView(view, "meanings", MEANINGS)
        .addObject("report", id == null ? null : imports.get(caller, id));
  }
}
