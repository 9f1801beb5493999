package dev.terse.destination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationParserTest {
  private static final List<String> STARTS =
      List.of(
          "https://",
          "http:",
          "HTTP://[",
          "https://a.b/",
          "http://1.",
          "mailto:",
          "myapp:",
          "myapp://",
          "a.b",
          "");
  private static final List<String> PIECES =
      List.of(
          "/", "\\", ".", "..", "%2e", "%", "%41", "%ff", ":", "::", "@", "?", "#", "[", "]", " ",
          "\t", "\0", "a", "B", "0", "1", "0x", "80", "255", "xn--", "é", "ß", "。", "\u00ad",
          "\u200d", "א", "🦊", "\ud800", "|", "^", "'", "{", "\u007f");

  private final DestinationParser parser = new DestinationParser(List.of("myapp"));

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '§',
      textBlock =
          """
          HTTPS://Shop.Example:443/A/./b/../C => https://shop.example/A/C
          http://shop.example:0080 => http://shop.example/
          http://shop.example:443 => http://shop.example:443/
          https:\\\\shop.example\\a\\%2E%2e\\b?c\\d => https://shop.example/b?c\\d
          https://shop.example/a^b|c{d}?e^f|{g}'#h^`' => https://shop.example/a%5Eb|c%7Bd%7D?e^f|{g}%27#h^%60'
          https://shop.example/100%?a=%zz#b#c => https://shop.example/100%?a=%zz#b#c
          https://u@v:p:q@shop.example => https://u%40v:p%3Aq@shop.example/
          https://Straße.example/größe => https://xn--strae-oqa.example/gr%C3%B6%C3%9Fe
          https://ｓｈｏｐ。example => https://shop.example/
          https://-é--.example => https://xn------bma.example/
          https://XN--0.example => https://xn--0.example/
          https://%73hop.example => https://shop.example/
          http://0300.0250.257 => http://192.168.1.1/
          http://3232235777. => http://192.168.1.1/
          http://[2001:DB8:0:0:1:0:0:0]:81 => http://[2001:db8:0:0:1::]:81/
          http://[0:0:1:0:0:1:1:1] => http://[::1:0:0:1:1:1]/
          http://[::ffff:192.0.2.1] => http://[::ffff:c000:201]/
          http://[1::2:3:4:5:6:7] => http://[1:0:2:3:4:5:6:7]/
          shop.example => https://shop.example/
          shop.example:8443?a=b:c => https://shop.example:8443/?a=b:c
          MAILTO:Zoë@shop.example?subject=a b => mailto:Zo%C3%AB@shop.example?subject=a%20b
          sms:+1 555 ?body=it's => sms:+1 555%20?body=it's
          tel:+1-555-0100 => tel:+1-555-0100
          myapp://Open/a/../b => myapp://Open/b
          myapp:/.//a => myapp:/.//a
          """)
  void serialisesAsTheStandardSays(String input, String expected) {
    assertThat(parser.parse(input).href()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          just words => not a web address
          me@shop.example => not a web address
          //shop.example => not a web address
          JavaScript:alert(1) => schemes
          ftp://shop.example => schemes
          mailto: => nothing after
          https://:80 => no host
          https://shop.example:65536 => port
          https://shop|example => character
          https://shop.256 => IPv4
          https://1.2.3.256 => IPv4
          https://[1::2:3:4:5:6:7:8] => IPv6
          https://[1.2.3.4::] => IPv6
          https://aא.example => international
          """)
  void refusesWithTheCause(String input, String cause) {
    assertThatThrownBy(() -> parser.parse(input))
        .isInstanceOf(RefusedUrl.class)
        .hasMessageContaining(cause);
  }

  @Test
  void limitsTheLengthAfterEncoding() {
    String longest = "https://a.b/" + "x".repeat(65_536 - 12);
    assertThat(parser.parse(longest).href()).isEqualTo(longest);
    for (String tooLong :
        List.of(
            longest + "x", "https://a.b/" + "é".repeat(11_000), "https://" + "é".repeat(5000))) {
      assertThatThrownBy(() -> parser.parse(tooLong))
          .isInstanceOf(RefusedUrl.class)
          .hasMessageContaining("long");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"javascript", "DATA", "vbscript:", "file", "blob", "a b"})
  void neverAllowsADangerousScheme(String scheme) {
    assertThatThrownBy(() -> new DestinationParser(List.of(scheme)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anyInputIsRefusedOrBecomesPrintableAsciiThatParsesToItself() {
    Random random = new Random(20_300_131);
    int accepted = 0;
    for (int i = 0; i < 100_000; i++) {
      String input =
          STARTS.get(random.nextInt(STARTS.size()))
              + random
                  .ints(random.nextInt(10), 0, PIECES.size())
                  .mapToObj(PIECES::get)
                  .collect(Collectors.joining());
      Destination parsed;
      try {
        parsed = parser.parse(input);
      } catch (RefusedUrl refusal) {
        continue;
      }
      accepted++;
      assertThat(parsed.href()).as(input).matches("[ -~]+");
      assertThat(parser.parse(parsed.href())).as(input).isEqualTo(parsed);
      assertThat(Destination.hostNameOf(parsed.href())).as(input).isEqualTo(parsed.hostName());
    }
    assertThat(accepted).isBetween(20_000, 80_000);
  }
}
