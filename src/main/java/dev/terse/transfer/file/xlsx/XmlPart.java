package dev.terse.transfer.file.xlsx;

import static java.util.Objects.requireNonNullElse;

import dev.terse.transfer.file.columns.Table;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * One XML part of a workbook. It is streamed, with limits on all that the parser keeps in memory.
 */
final class XmlPart {
  private static final int MAX_TAG_BYTES = 1 << 20;
  private static final int MAX_NAMES = 2000;
  private static final int MAX_DEPTH = 100;

  private final XMLStreamReader xml;
  private final Set<String> names = new HashSet<>();
  private int bytesSinceEvent;
  private int depth;

  XmlPart(InputStream part) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    xml =
        factory.createXMLStreamReader(
            new ProxyInputStream(part) {
              @Override
              protected void afterRead(int count) {
                bytesSinceEvent += count;
                if (bytesSinceEvent > MAX_TAG_BYTES) {
                  throw Archive.tooLarge("a tag of over 1 MiB");
                }
              }

              /** The parser closes its input at the end, but the archive has more parts. */
              @Override
              public void close() {}
            });
  }

  /** The number of elements that are open, the current one included. */
  int depth() {
    return depth;
  }

  /**
   * Moves to the next element within the one that is open at this depth. Returns false at that
   * one's end.
   */
  boolean nextWithin(int parent) throws XMLStreamException {
    while (depth >= parent && xml.hasNext()) {
      if (next() == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
    }
    return false;
  }

  boolean is(String name) {
    return xml.getLocalName().equals(name);
  }

  /** Returns an empty text if the current element has no such attribute. */
  String attribute(String name) {
    return requireNonNullElse(xml.getAttributeValue(null, name), "");
  }

  /** Reads the current element to its end, and adds its text to a cell. */
  void readInto(StringBuilder cell) throws XMLStreamException {
    for (int own = depth; depth >= own; ) {
      if (next() == XMLStreamConstants.CHARACTERS
          && cell.append(xml.getText()).length() > Table.MAX_CELL) {
        throw Archive.tooLarge("a cell of over 262,144 characters");
      }
    }
  }

  private int next() throws XMLStreamException {
    bytesSinceEvent = 0;
    int event = xml.next();
    if (event == XMLStreamConstants.START_ELEMENT) {
      depth++;
      noteNames();
    } else if (event == XMLStreamConstants.END_ELEMENT) {
      depth--;
    } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
      names.add(xml.getPITarget());
    }
    if (depth > MAX_DEPTH || names.size() > MAX_NAMES) {
      throw Archive.tooLarge("XML with over 100 levels or 2,000 different names");
    }
    return event;
  }

  /** The parser keeps every name that it has met. */
  private void noteNames() {
    names.add(xml.getPrefix() + xml.getLocalName());
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      names.add(xml.getAttributePrefix(i) + xml.getAttributeLocalName(i));
    }
    for (int i = 0; i < xml.getNamespaceCount(); i++) {
      names.add(xml.getNamespacePrefix(i) + xml.getNamespaceURI(i));
    }
  }
}
