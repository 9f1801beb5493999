package dev.terse.transfer.file.xlsx;

import static java.util.Objects.requireNonNull;

import dev.terse.platform.http.Input;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/** What a workbook holds apart from its cells: the list of its sheets, its texts and its styles. */
final class WorkbookIndex {
  private static final int MAX_SHEETS = 1000;
  private static final Pattern OWN_PARTS =
      Pattern.compile("[^/]+/(_rels/)?(workbook\\d*|sharedstrings\\d*|styles)\\.xml(\\.rels)?");

  private final SharedTexts texts = new SharedTexts();
  private final DateStyles styles = new DateStyles();

  /** The name of each sheet by its ID, in the order of the tabs. */
  private final Map<String, String> names = new LinkedHashMap<>();

  /** The part that holds each sheet, by its ID. */
  private final Map<String, String> parts = new HashMap<>();

  /** The relationships of the sheets that have hyperlinks. */
  private final Set<String> hyperlinked = new HashSet<>();

  WorkbookIndex(Archive archive) throws IOException {
    archive.eachPart(
        name -> OWN_PARTS.matcher(name).matches() || name.contains("sheets/_rels/"), this::read);
    names.keySet().retainAll(parts.keySet());
    if (names.isEmpty()) {
      throw Archive.unreadable();
    }
  }

  private void read(String part, XmlPart xml) throws XMLStreamException {
    if (!OWN_PARTS.matcher(part).matches()) {
      if (hyperlinked.size() < MAX_SHEETS && Hyperlinks.anyIn(xml)) {
        hyperlinked.add(part);
      }
    } else if (part.contains("/sharedstrings")) {
      texts.read(xml);
    } else if (part.endsWith("/styles.xml")) {
      styles.read(xml);
    } else {
      readSheets(part.substring(0, part.indexOf('/') + 1), xml);
    }
  }

  private void readSheets(String folder, XmlPart xml) throws XMLStreamException {
    while (xml.nextWithin(0)) {
      if (xml.is("workbookPr") && xml.attribute("date1904").matches("1|true")) {
        throw new UnreadableFile(0, "The workbook counts its dates from 1904. Save it as .csv.");
      } else if (xml.is("sheet")) {
        names.put(Archive.key(xml.attribute("id")), Input.cut(xml.attribute("name"), 100));
      } else if (xml.is("Relationship") && xml.attribute("Type").endsWith("sheet")) {
        String target = xml.attribute("Target");
        parts.put(
            Archive.key(xml.attribute("Id")),
            Archive.key(target.startsWith("/") ? target : folder + target));
      }
      if (Math.max(names.size(), parts.size()) > MAX_SHEETS) {
        throw Archive.tooLarge("over 1,000 sheets");
      }
    }
  }

  List<String> names() {
    return List.copyOf(names.values());
  }

  /** The parts that hold the sheets, in the order of {@link #names}. */
  List<String> parts() {
    return names.keySet().stream().map(id -> requireNonNull(parts.get(id))).toList();
  }

  /** The part with the addresses of a sheet's hyperlinks, if it has any. */
  Optional<String> hyperlinksOf(String sheet) {
    return Optional.of(sheet.replaceFirst("[^/]*$", "_rels/$0.rels")).filter(hyperlinked::contains);
  }

  Sheet open(XmlPart sheet) {
    return new Sheet(sheet, texts, styles);
  }
}
