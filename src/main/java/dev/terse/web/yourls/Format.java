package dev.terse.web.yourls;

import dev.terse.platform.http.Json;
import java.io.StringWriter;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import tools.jackson.databind.JsonNode;

/** The ways to write an {@link YourlsReply}. */
enum Format {
  XML("application/xml;charset=utf-8"),
  JSON("application/json"),
  SIMPLE("text/plain;charset=utf-8");

  /** XML cannot hold these characters, even with an escape. */
  private static final Pattern NOT_XML =
      Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x{fffe}\\x{ffff}]");

  final String contentType;

  Format(String contentType) {
    this.contentType = contentType;
  }

  String write(YourlsReply answer) {
    return switch (this) {
      case XML -> xml(answer.fields());
      case JSON -> Json.MAPPER.writeValueAsString(answer.fields());
      case SIMPLE -> answer.simple();
    };
  }

  private static String xml(JsonNode fields) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      element(xml, "root", fields);
      xml.close();
    } catch (XMLStreamException impossible) {
      throw new IllegalStateException(impossible);
    }
    return text.toString();
  }

  private static void element(XMLStreamWriter xml, String name, JsonNode value)
      throws XMLStreamException {
    xml.writeStartElement(name);
    if (value.isObject()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        element(xml, field.getKey(), field.getValue());
      }
    } else {
      xml.writeCharacters(NOT_XML.matcher(value.asString()).replaceAll("\uFFFD"));
    }
    xml.writeEndElement();
  }
}
